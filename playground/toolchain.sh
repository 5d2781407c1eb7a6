# Sourced from the repository's root. Makes `cargo` able to build WebAssembly, through rustup or else conda-forge.
toolchain=$PWD/target/wasm-toolchain
if [ ! -d "$toolchain" ] && [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; then
    rustup target add wasm32-unknown-unknown ||
        micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
fi
if [ -d "$toolchain" ]; then
    export PATH=$toolchain/bin:$PATH
fi
