"""Reading an LMDB database through the C library that ocrprep is built with."""

import ctypes

NO_SUBDIR, READ_ONLY, NO_LOCK, NEXT = 0x4000, 0x20000, 0x400000, 8


class Value(ctypes.Structure):
    _fields_ = (("size", ctypes.c_size_t), ("data", ctypes.c_void_p))


def read_lmdb(path):
    """Every value, by its key as text."""
    lmdb, pointer = ctypes.CDLL("liblmdb.so.0"), ctypes.byref
    environment, transaction, cursor, table = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_uint()
    assert lmdb.mdb_env_create(pointer(environment)) == 0
    assert lmdb.mdb_env_open(environment, bytes(path), NO_SUBDIR | READ_ONLY | NO_LOCK, 0) == 0
    assert lmdb.mdb_txn_begin(environment, None, READ_ONLY, pointer(transaction)) == 0
    assert lmdb.mdb_dbi_open(transaction, None, 0, pointer(table)) == 0
    assert lmdb.mdb_cursor_open(transaction, table, pointer(cursor)) == 0
    key, value, found = Value(), Value(), {}
    while lmdb.mdb_cursor_get(cursor, pointer(key), pointer(value), NEXT) == 0:
        found[ctypes.string_at(key.data, key.size).decode()] = ctypes.string_at(value.data, value.size)
    lmdb.mdb_cursor_close(cursor)
    lmdb.mdb_txn_abort(transaction)
    lmdb.mdb_env_close(environment)
    return found
