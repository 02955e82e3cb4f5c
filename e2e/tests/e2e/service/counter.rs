//! The typed interface that the counter serves beside the generic one.

use llm_schema::wire::app_capnp::app;

use super::counter_capnp::{UiMessage, counter_service};
use super::{messages, with_app};

async fn service(app: &app::Client) -> capnp::Result<counter_service::Client> {
    app.extension_request().send().promise.await?.get()?.get_service().get_as_capability()
}

async fn send(app: &app::Client, id: &str, action: UiMessage, text: &str) -> capnp::Result<()> {
    let mut request = service(app).await?.send_message_request();
    let mut message = request.get().init_message();
    message.set_id(id);
    message.set_action(action);
    message.set_text_value(text);
    request.send().promise.await.map(drop)
}

#[test]
fn its_messages_operate_the_same_app_that_the_generic_service_sees() {
    with_app(async |app| {
        send(&app, "decrement_button", UiMessage::DecrementPressed, "").await?;
        send(&app, "info_input", UiMessage::TextInputChanged, "é").await?;

        let reply = service(&app).await?.get_text_ui_request().send().promise.await?;
        let text = reply.get()?.get_ui_text()?.to_str()?;
        assert!(text.contains(r#"[Text: "-1"]"#) && text.contains(r#"[TextInput: "é" "#), "{text}");
        assert_eq!(messages(&app).await?, ["DecrementPressed", r#"SetText("é")"#]);
        Ok(())
    });
}

#[test]
fn a_message_that_the_widget_does_not_send_is_an_error() {
    with_app(async |app| {
        for (id, action, cause) in [
            ("increment_button", UiMessage::DecrementPressed, "does not send DecrementPressed"),
            ("increment_button", UiMessage::TextInputChanged, "takes no text"),
            ("increment", UiMessage::IncrementPressed, "#increment_button"),
        ] {
            let error = send(&app, id, action, "").await.unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
        assert_eq!(messages(&app).await?, [""; 0]);
        Ok(())
    });
}
