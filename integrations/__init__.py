"""Our environments in other people's tools. Each needs that tool's package, but for TRL's."""
