# Run with cmake -P. Writes HEADER, which defines NAME as a 64-bit hash of the contents of FILES, whatever their paths.
set(hashes "")
foreach(file IN LISTS FILES)
    file(SHA1 ${file} hash)
    string(APPEND hashes ${hash})
endforeach()
string(SHA1 hash "${hashes}")
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE ${HEADER} "#define ${NAME} 0x${hash}ULL\n")
