use super::app_capnp::capabilities;
use crate::Capabilities;

impl Capabilities {
    /// Reads the wire form.
    pub fn read(sent: capabilities::Reader<'_>) -> Self {
        Self {
            virtual_clock: sent.get_virtual_clock(),
            system_clocks: sent.get_system_clocks(),
            drawn_text: sent.get_drawn_text(),
            sees_work: sent.get_sees_work(),
        }
    }

    /// Writes the wire form.
    #[doc(hidden)]
    pub fn write(self, mut out: capabilities::Builder<'_>) {
        out.set_virtual_clock(self.virtual_clock);
        out.set_system_clocks(self.system_clocks);
        out.set_drawn_text(self.drawn_text);
        out.set_sees_work(self.sees_work);
    }
}
