//! The one line that a switch has outside its file.

use super::Value;

/// Where one switch acts on a `Fake`.
pub struct Seam<Fake> {
    pub switch: &'static str,
    pub apply: fn(&Fake, &Value),
}

impl<Fake> Seam<Fake> {
    /// Gives the value to the switch's seam, if that is among `seams`.
    pub(crate) fn tell(seams: &[Self], fake: &Fake, switch: &str, value: &Value) {
        if let Some(seam) = seams.iter().find(|seam| seam.switch == switch) {
            (seam.apply)(fake, value);
        }
    }
}

/// Stands in place of the `mod` lines of a folder of switches, each of which it names as `file::Type`.
///
/// It declares the modules, exports their public items, makes each type print as its text, and lists the
/// declarations in `DECLARED`. After `on Fake:`, each file also has a `fn seam(&Fake, Option<&Type>)`, and
/// `SEAMS` lists these for [`Process::attach`](crate::Process::attach).
///
/// `cargo fmt` does not follow modules into a macro. `scripts/fmt.sh` formats these files too.
#[macro_export]
macro_rules! switches {
    (on $fake:ty: $($file:ident::$switch:ident),+ $(,)?) => {
        $crate::switches!($($file::$switch),+);

        pub(crate) static SEAMS: &[$crate::switch::Seam<$fake>] = &[$($crate::switch::Seam {
            switch: <$switch as $crate::switch::Switch>::ABOUT.name,
            apply: |fake, value| $file::seam(fake, value.fault::<$switch>()),
        }),+];
    };
    ($($file:ident::$switch:ident),+ $(,)?) => {
        $(
            pub(crate) mod $file;
            pub use $file::*;

            impl std::fmt::Display for $switch {
                fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                    std::fmt::Display::fmt(&$crate::switch::Switch::print(self), formatter)
                }
            }
        )+

        #[allow(dead_code, reason = "a switch that several fakes share is declared by each")]
        pub(crate) static DECLARED: &[&$crate::switch::Declaration] =
            &[$($crate::switch::Declaration::of::<$switch>()),+];
    };
}
