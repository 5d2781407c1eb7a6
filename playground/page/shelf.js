import { element, find, make, throttled } from "../../src/trace/page/elements.js";
import { Draft, listDrafts, noteOpenDraft, notedDraft } from "./drafts.js";
import { BadLink, linkTo, linkToExample, readLink } from "./link.js";
import { hideNotice, notify } from "./notice.js";

/** @import { Example } from "./messages.js" */
/** @import { Work } from "./work.js" */

/** @typedef {{ tab: string, frame: number | null }} Place What the right-hand pane shows. A frame counts from 0. */

/**
 * @typedef {object} Desk
 * @property {() => Work} work
 * @property {() => Place} place
 * @property {(work: Work, place: Place) => void} open
 */

const FIRST_EXAMPLE = "cheese-wheel";
/** Browsers refuse to change the address many times a second. */
const ADDRESS_MILLISECONDS = 350;
const NEW_WORK = {
  name: "untitled",
  program: "grid ? by ? { wall: '#', open: '.' }\n\nprint count(components of open)\n",
  input: "..#.....\n..#.....\n########\n.....#..\n.....#..\n",
  parameters: {},
};

const dateFormat = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/**
 * Where work comes from and is kept: the gallery, links and drafts, with the menu and the address that name them.
 * Opening something writes nothing. Its first edit starts a new draft, so no earlier draft is ever written over.
 */
export class Shelf {
  /** @type {Draft | null} */
  #draft = null;
  /** @type {string | null} The example that is open, until it is edited. */
  #example = null;
  /** @type {ReturnType<typeof linkTo> | null} The link to the work, while that has not changed. */
  #link = null;
  /** Counts what has been opened, so that a slow step can tell that it has been overtaken. */
  #openings = 0;
  #isOpening = false;
  #unsaved = 0;
  #isStorageRefused = false;
  menu = find("menu", HTMLSelectElement);
  updateAddress = throttled(ADDRESS_MILLISECONDS, () => this.#writeAddress());

  /**
   * @param {Example[]} examples
   * @param {Desk} desk
   */
  constructor(examples, desk) {
    const cheese = examples.filter(({ name }) => name === "cheese");
    const wheel = cheese.map((example) => ({ ...example, name: FIRST_EXAMPLE, summary: "The melting cheese, on a larger input.", input: LARGE_CHEESE }));
    this.examples = [...wheel, ...examples];
    this.desk = desk;
    const option = (/** @type {Example} */ { name, summary }) => make("option", { value: `example ${name}` }, `${name}: ${summary}`);
    element("examples").append(...this.examples.map(option));
    this.menu.onchange = () => this.#choose(this.menu.value);
    element("delete").onclick = () => this.#delete();
    element("share").onclick = () => this.#share();
    addEventListener("popstate", () => this.openAddress());
    addEventListener("storage", () => this.#showMenu());
    addEventListener("beforeunload", (event) => this.#unsaved > 0 && event.preventDefault());
  }

  /** Opens what the address names, or else the newest draft, or else the first example. */
  async openAddress(isReload = false) {
    const opening = this.#beginOpening();
    const members = new URLSearchParams(location.hash.slice(1));
    const frame = Number(members.get("frame"));
    const place = { tab: members.get("tab") ?? "watch", frame: frame >= 1 ? Math.floor(frame) - 1 : null };
    if (await this.#openDraft(notedDraft(isReload), place, opening)) return;
    try {
      const link = await readLink(members);
      if (opening !== this.#openings) return;
      if (link !== null && "example" in link) return this.#openExample(link.example, place);
      if (link !== null) {
        if (!link.hasInput) notify("This link's input was too large to come with it. Paste one, or press Random.");
        return this.#open(link.work, place);
      }
    } catch (error) {
      if (!(error instanceof BadLink)) throw error;
      notify(error.message);
    }
    await this.#openLatest(opening);
  }

  /**
   * Opens work that is new to this browser, and keeps it.
   * @param {Work} work
   */
  adopt(work) {
    this.#leave();
    this.#open(work, { tab: "watch", frame: null });
    this.edited();
  }

  #beginOpening() {
    hideNotice();
    this.#isOpening = true;
    return ++this.#openings;
  }

  /** Lets the browser's Back button return to what is open now. */
  #leave() {
    history.pushState(null, "");
    return this.#beginOpening();
  }

  /** @param {string} choice */
  async #choose(choice) {
    const [kind, name] = choice.split(" ");
    const opening = this.#leave();
    const place = { tab: this.desk.place().tab, frame: null };
    if (kind === "example") this.#openExample(name, place);
    else if (kind === "new") this.#open(NEW_WORK, place);
    else if (!(await this.#openDraft(name, place, opening))) await this.#openLatest(opening);
  }

  /** @param {number} opening */
  async #openLatest(opening) {
    const place = { tab: "watch", frame: null };
    if (!(await this.#openDraft(listDrafts()[0]?.id, place, opening))) this.#openExample(FIRST_EXAMPLE, place);
  }

  /**
   * @param {string} name
   * @param {Place} place
   */
  #openExample(name, place) {
    const example = this.examples.find((each) => each.name === name);
    if (example === undefined) throw new BadLink("This link names an example that the gallery does not have.");
    this.#open({ name, program: example.program, input: example.input, parameters: {} }, place, { example: name });
  }

  /**
   * Gives false if there is no such draft, and nothing else has been opened meanwhile.
   * @param {string | undefined} id
   * @param {Place} place
   * @param {number} opening
   */
  async #openDraft(id, place, opening) {
    const found = id ? await Draft.open(id) : null;
    if (opening !== this.#openings) return true;
    if (found === null) return false;
    if (!found.hasInput) notify("The browser has not kept this draft's large input.");
    this.#open(found.work, place, { draft: found.draft });
    return true;
  }

  /**
   * @param {Work} work
   * @param {Place} place
   * @param {{ draft?: Draft, example?: string }} source
   */
  #open(work, place, { draft, example } = {}) {
    this.#draft = draft ?? null;
    this.#example = example ?? null;
    this.#link = null;
    this.#isOpening = false;
    noteOpenDraft(draft?.id);
    this.desk.open(work, place);
    this.#showMenu();
    this.updateAddress();
  }

  async edited() {
    this.#example = this.#link = null;
    const draft = (this.#draft ??= new Draft());
    const saving = draft.save(this.desk.work());
    if (history.state?.draft !== draft.id) {
      noteOpenDraft(draft.id);
      this.#showMenu();
    }
    this.updateAddress();
    this.#unsaved++;
    try {
      await saving;
      this.#isStorageRefused = false;
    } catch {
      if (!this.#isStorageRefused) notify("The browser's storage is full or turned off, so this work is not saved. The address holds its program.");
      this.#isStorageRefused = true;
      // A reload should take the address, which is newer than whatever was last stored.
      noteOpenDraft(undefined);
    } finally {
      this.#unsaved--;
    }
  }

  async #delete() {
    const work = this.desk.work();
    const opening = this.#beginOpening();
    await this.#draft?.remove();
    await this.#openLatest(opening);
    notify(`Deleted the draft “${work.name}”.`, { control: make("button", { type: "button", onclick: () => this.adopt(work) }, "Undo") });
    this.menu.focus();
  }

  #showMenu() {
    const drafts = listDrafts().map(({ id, name, saved }) => make("option", { value: `draft ${id}` }, `${name}, draft of ${dateFormat.format(saved || 0)}`));
    element("drafts").replaceChildren(...drafts);
    element("drafts").hidden = drafts.length === 0;
    element("delete").hidden = this.#draft === null;
    element("unkept").textContent = this.desk.work().name;
    this.menu.value = this.#draft === null ? `example ${this.#example}` : `draft ${this.#draft.id}`;
    if (this.menu.selectedIndex < 0) this.menu.value = "";
    document.title = `${this.desk.work().name} · gridlang playground`;
  }

  /** @param {string} members */
  #fragment(members) {
    const { tab, frame } = this.desk.place();
    if (tab !== "watch") return `#${members}&tab=${tab}`;
    return frame === null ? `#${members}` : `#${members}&frame=${frame + 1}`;
  }

  async #writeAddress() {
    const opening = this.#openings;
    const members = this.#example === null ? (await (this.#link ??= linkTo(this.desk.work()))).members : linkToExample(this.#example);
    if (opening === this.#openings && !this.#isOpening) history.replaceState(history.state, "", this.#fragment(members));
  }

  /** A shared link holds even an example whole, so that it shows the same in every later release. */
  async #share() {
    const { members, hasInput } = await (this.#link ??= linkTo(this.desk.work()));
    const value = new URL(this.#fragment(members), location.href).href;
    const holds = hasInput ? "It holds the program and the input." : "It holds the program, but the input is too large for a link.";
    const field = make("input", { id: "shared", value, readOnly: true, ariaLabel: "The link" });
    try {
      await navigator.clipboard.writeText(value);
      notify(`Link copied. ${holds}`, { control: field, isBrief: hasInput });
    } catch {
      // A page that is not served over HTTPS has no clipboard.
      notify(`Copy this link. ${holds}`, { control: field });
      field.focus();
      field.select();
    }
  }
}
