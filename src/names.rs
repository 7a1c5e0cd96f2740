//! Enums whose values have names, in flags, files and output.

/// Defines an enum with a name for each variant, as in `King = "king"`, and what follows from those names.
macro_rules! named {
    ($(#[$about:meta])* $visible:vis enum $type:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$about])*
        $visible enum $type { $($(#[$doc])* $variant,)* }

        #[allow(dead_code, reason = "not every enum is both listed and parsed")]
        impl $type {
            /// Every value. A later release may have more.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            /// The name that it displays as.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The value with this name, in any letter case, and with `_` or a space for `-`.
            pub fn named(text: &str) -> Option<Self> {
                let spelling = text.trim().bytes().map(|byte| if b"_ ".contains(&byte) { b'-' } else { byte.to_ascii_lowercase() });
                Self::ALL.into_iter().find(|value| value.name().bytes().eq(spelling.clone()))
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
pub(crate) use named;
