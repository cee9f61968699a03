"""The page where a crew whose texts cannot carry a photo sends one."""
