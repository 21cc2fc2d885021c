"""Writing mail: what each kind of notice says, and its headers and layout."""
