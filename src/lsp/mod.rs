//! The language server: the `editor` module's answers, over the Language Server Protocol.

mod capabilities;
mod positions;
mod server;
mod translator;

use std::io::{self, BufRead, Write};

use gen_lsp_types::{LogMessageParams, MessageType};
use lsp_server::{Message, Notification, Response};

use server::Server;

/// Serves one client until it leaves. The result tells whether it asked for a shutdown first.
pub fn serve(mut input: impl BufRead, mut output: impl Write) -> io::Result<bool> {
    let mut server = Server::default();
    loop {
        let reply = match Message::read(&mut input) {
            Ok(None) => break,
            Ok(Some(Message::Notification(notification))) if notification.method == "exit" => break,
            Ok(Some(Message::Notification(notification))) => match server.notice(&notification) {
                Ok(reply) => reply.map(Message::from),
                Err((_, reason)) => Some(complaint(format!("`{}` was ignored: {reason}", notification.method))),
            },
            Ok(Some(Message::Request(request))) => Some(Message::from(match server.answer(&request) {
                Ok(result) => Response::new_ok(request.id, result),
                Err((code, reason)) => Response::new_err(request.id, code as i32, reason),
            })),
            Ok(Some(Message::Response(_))) => None,
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                Some(complaint(format!("a message could not be read: {error}")))
            }
            Err(error) => return Err(error),
        };
        if let Some(reply) = reply {
            reply.write(&mut output)?;
        }
    }
    Ok(server.is_shut_down())
}

fn complaint(message: String) -> Message {
    Notification::new("window/logMessage".to_owned(), LogMessageParams { kind: MessageType::Error, message }).into()
}
