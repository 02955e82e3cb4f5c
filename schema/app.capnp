# The service that every app built with llm_widgets' `remote` feature offers.
#
# A client connects over loopback TCP, takes the bootstrap capability as a `Gate`, and opens it
# with the token of that launch.

@0xc27e35740f20b453;

interface Gate {
  open @0 (token :Text) -> (app :App, capabilities :Capabilities);
  # Fails unless the token is right.
}

struct Capabilities {
  # What the host can do in this launch.

  virtualClock @0 :Bool;  # A `wait` costs no real time, and fires the app's timers.
  systemClocks @1 :Bool;  # A `wait` also moves the system's clocks, as the app reads them.
  drawnText @2 :Bool;  # What is drawn is measured, for `Options.withInk`.
  seesWork @3 :Bool;  # Settling can tell the threads, processes and sockets that are at work.
}

interface App {
  # Calls run one at a time, in the order in which they arrive.

  screen @0 (options :Options) -> (outcome :Outcome);
  # Lets the app settle, and reads it.

  act @1 (action :Text, options :Options) -> (outcome :Outcome);
  # Carries out one action string with real input events, and returns once the app has settled.
  # A refusal, a crash and a hang are outcomes, not exceptions.

  screenshot @2 () -> (png :Data);
  # The current window.

  reset @3 (options :Options) -> (outcome :Outcome);
  # Boots the app again within the same process. Files that it wrote stay.

  messages @4 () -> (messages :List(Text));
  # The last 200 messages that `update` received, oldest first.

  state @5 () -> (json :Text);
  # The app's state. Fails unless the app opted in.

  extension @6 () -> (service :Capability);
  # The app's own typed interface. Fails unless it serves one.
}

struct Options {
  format @0 :Text;
  # "outline", "classic" or "json" fills `Outcome.text`. Empty leaves it out.

  withMessages @1 :Bool;
  # Fills `Node.action` for every button. The classic and json formats imply it.

  secrets @2 :List(Secret);
  # Declares secrets, for the rest of the launch.

  patienceMillis @3 :UInt32 = 2000;
  # The longest real time that a step waits for the app's work on threads, processes and sockets.

  hangMillis @4 :UInt32 = 10000;
  # How long the app may go without progress before it counts as hung.

  withInk @5 :Bool;
  # Measures what is drawn, for `Node.ink` and `Outcome.hasUnseenEffect`. Headless only.

  allowsUpdate @6 :Bool;
  # The client keeps the last screen that this `App` gave it, and can take `Outcome.updated`.

  awaitsWork @7 :Bool;
  # Makes `screen` wait for the app's work as a check does.

  isQuick @8 :Bool;
  # Waits only for work that can be seen, and not for real timers or for `slowTasks`.

  slowTasks @9 :List(Text);
  # `Outcome.slowTasks` of earlier launches.

  avoid @10 :List(Text);
  # Names or #ids of controls. Their messages are dropped before `update`, whoever sends them.

  dropsMessages @11 :Bool;
  # Keeps what the action's input makes the app send from `update`, to learn whether a check notices.

  firesTimers @12 :Bool;
  # Makes `screen` wait for the app's work, and fire the timers that are due within 10 s. Use it to
  # end a test.

  needsResults @13 :Bool;
  # Makes `screen` wait up to `hangMillis` for the work that actions have started, and refuse if that
  # goes on. Use it before a check of the client's own, which might hold for lack of a result.
}

struct Secret {
  name @0 :Text;
  value @1 :Text;
}

struct Outcome {
  action @0 :Text;  # In its usual spelling.

  status :union {
    done @1 :Void;
    held @2 :Void;
    failed @3 :Text;
    refused @4 :Refusal;
    invalid @5 :Refusal;
    exited @6 :Int32;
    crashed @7 :Crash;
    hung @8 :Text;
  }

  source @9 :Source;  # Of the widget acted on.
  changes @10 :List(Change);
  messages @11 :List(Text);
  notes @12 :List(Text);
  busy @13 :List(Text);
  nodes @14 :List(Node);  # The screen, in reading order.
  text @15 :Text;  # The screen, in the format asked for.

  hasUnseenEffect @16 :Bool;
  # The app started a task, copied or did I/O, or a click changed pixels alone.

  updated @17 :List(UInt32);
  # Unless it is null, the screen is the last one but for the nodes at these indices, and `nodes`
  # holds only those. It is always null without `Options.allowsUpdate`.

  noteKinds @18 :List(NoteKind);  # One for each of `notes`.
  busyKinds @19 :List(NoteKind);  # One for each of `busy`.

  slowTasks @20 :List(Text);
  # The kinds of message whose tasks have outlasted the patience in this launch.
}

enum NoteKind {
  # Take an unknown kind as `other`.
  other @0;
  task @1;
  blockedThread @2;
  flood @3;
  animation @4;
  needsRealClock @5;
  valueNotTaken @6;
  fileDialog @7;
  heldResult @8;
  needsThreads @9;
  heldInstantResult @10;
}

struct Refusal {
  reason @0 :Text;
  choices @1 :List(Text);
}

struct Crash {
  message @0 :Text;
  source @1 :Source;
}

struct Source {
  file @0 :Text;
  line @1 :UInt32;
}

struct Change {
  # Each text is a widget's line of the outline.
  union {
    added @0 :Text;
    removed @1 :Text;
    edited :group {
      before @2 :Text;
      after @3 :Text;
      kind @6 :EditKind;
    }
    reordered @4 :Void;
    more @5 :UInt32;
  }
}

enum EditKind {
  content @0;
  focus @1;
  scroll @2;
  style @3;
  place @4;
}

struct Node {
  role @0 :Text;  # As in the outline. Take an unknown role as "custom".
  depth @1 :UInt16;  # A node belongs to the last one before it with a smaller depth.
  name @2 :Text;
  naming @3 :Naming;
  id @4 :Text;
  value @5 :Text;  # Null where the widget holds no value.
  placeholder @6 :Text;
  tip @7 :Text;
  options @8 :List(Text);
  range @9 :Range;
  checked @10 :Checked;
  disabled @11 :Bool;
  focused @12 :Bool;
  expanded @13 :Bool;
  secure @14 :Bool;
  multiline @15 :Bool;
  covered @16 :Bool;
  visibility @17 :Visibility;
  action @18 :Text;
  onInput @19 :Text;
  onSubmit @20 :Text;
  source @21 :Source;
  bounds @22 :Rect;
  ink @23 :List(Ink);  # Empty unless `Options.withInk` is set.
  unread @24 :Bool;  # It may show text that was not read.
  icon @25 :Text;  # The name of its icon, or else the code point.
  color @26 :Text;  # "red", "yellow" or "green", if its text is in view and has such a colour.
  alias @27 :Text;  # Another name that it answers to.
  aliasId @28 :Text;  # Another id that it answers to.
  struck @29 :Bool;
  style @30 :Style;  # Null where it is not known.
  toggles @31 :Bool;  # It is a button that serves as a checkbox.
}

struct Style {
  # How a widget is drawn at rest. Each colour is 0xRRGGBB.

  background @0 :UInt32;
  border @1 :UInt32;
  text @2 :UInt32;
  bold @3 :Bool;
  marks @4 :UInt32;  # A hash of the other fills within it.
}

struct Rect {
  x @0 :Float32;
  y @1 :Float32;
  width @2 :Float32;
  height @3 :Float32;
}

struct Ink {
  # One paragraph of a widget's text, as it was drawn.

  bounds @0 :Rect;  # The room that all its lines need.
  drawn @1 :Rect;  # The part of that which is in view.
  lostWidth @2 :Float32;  # What is cut off, other than by scrolling.
  lostHeight @3 :Float32;
  size @4 :Float32;
  opacity @5 :Float32;
  contrast @6 :Float32;  # The WCAG ratio, or zero over a picture or a gradient.
  layer @7 :UInt16;
  backdrop @8 :UInt16;  # The layer of the topmost fill behind it.
  veil @9 :Rect;  # The largest fill that is drawn over it, or null.
  veilOpacity @10 :Float32;
  lacksIcon @11 :Bool;  # No loaded font has one of its private-use characters.
  isCode @12 :Bool;
}

struct Range {
  min @0 :Float64;
  max @1 :Float64;
  step @2 :Float64;
}

enum Naming {
  label @0;
  author @1;
  placeholder @2;
  neighbour @3;
  tooltip @4;
  message @5;
  position @6;
}

enum Checked {
  notCheckable @0;
  unchecked @1;
  checked @2;
}

enum Visibility {
  visible @0;
  scrolledAway @1;
  hidden @2;
}
