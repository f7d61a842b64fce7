"""Music: pieces that are written as notes, the synthesiser that makes them heard, and which of them plays."""
