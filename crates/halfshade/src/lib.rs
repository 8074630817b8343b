//! The public interface of halfshade.
