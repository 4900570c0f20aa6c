"""The only code that talks to git or walks the work tree."""
