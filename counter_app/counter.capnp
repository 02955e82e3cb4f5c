# The counter's own typed interface. A client gets it from `App.extension`.

@0x9560019b77f32c96;

interface CounterService {
  getTextUi @0 () -> (uiText :Text);
  # The screen in the classic format.

  sendMessage @1 (message :WidgetAction);
  # Operates a widget with real input events. Fails if that widget does not send that message.
}

struct WidgetAction {
  id @0 :Text;
  action @1 :UiMessage;
  textValue @2 :Text;
}

enum UiMessage {
  incrementPressed @0;
  decrementPressed @1;
  textInputChanged @2;
}
