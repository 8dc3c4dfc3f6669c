"""The ways in which people's tools save a text file. Each returns the file's path."""


def _way(encode, rename=str):
    def save(path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        (file := path.with_name(rename(path.name))).write_bytes(encode(text))
        return file

    return save


def _crlf(text):
    return text.replace("\n", "\r\n")


WAYS = {
    "BOM and CRLF, as Notepad": _way(lambda text: _crlf(text).encode("utf-8-sig")),
    "UTF-16, as PowerShell's >": _way(lambda text: _crlf(text).encode("utf-16")),
    "Windows-1252": _way(lambda text: _crlf(text).encode("cp1252")),
    "blank lines": _way(lambda text: ("\n" + text.replace("\n", "\n \n")).encode()),
    "a name in capitals": _way(str.encode, str.upper),
}
