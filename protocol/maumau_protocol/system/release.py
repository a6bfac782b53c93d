"""The release's number. maumau.pyz has no package metadata to read it from."""

RELEASE = "1.1.0"
