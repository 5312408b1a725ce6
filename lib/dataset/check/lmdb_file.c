#include "dataset/check/lmdb_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/memory.h"

/* The file is a B-tree of pages. After a page's header come the offsets of its nodes, in the order of their keys. */
typedef struct page_header {
    uint64_t number;
    uint16_t unused, kind, offsets_end, nodes_start;
} page_header;
enum { BRANCH = 1, LEAF = 2, OVERFLOW = 4, KINDS = 0x6F };

/* Followed by the key and then, in a leaf, by the value or by the number of the overflow page where that starts. */
typedef struct node_header {
    uint32_t size; /* of the value. In a branch, this and `flags` together are the number of the page below */
    uint16_t flags, key_size;
} node_header;
enum { VALUE_OVERFLOWS = 1 };

typedef struct tree_facts {
    uint32_t page_size; /* in the first tree only */
    uint16_t flags, depth;
    uint64_t page_counts[3], key_count, root;
} tree_facts;

/* Pages 0 and 1 take turns at describing the latest transaction. */
typedef struct meta_page {
    page_header header;
    uint32_t magic, version;
    uint64_t address, map_size;
    tree_facts free_pages, data;
    uint64_t last_page, transaction;
} meta_page;

#define MAGIC 0xBEEFC0DE
#define NO_ROOT UINT64_MAX
#define DEEPEST 32
#define FAIL_PAGE(error, number) \
    FAIL(error, OCRPREP_BAD_DATA, "the LMDB data is damaged in page %llu", (unsigned long long)(number))

static ocrprep_status read_at(const lmdb_file *file, uint64_t offset, void *bytes, size_t size, ocrprep_error *error)
{
    ssize_t got = pread(file->descriptor, bytes, size, (off_t)offset);
    if (got < 0)
        return FAIL_ERRNO(error, "cannot read");
    return (size_t)got == size ? OCRPREP_OK : FAIL(error, OCRPREP_BAD_DATA, "the file ends early");
}

static ocrprep_status read_meta(const lmdb_file *file, uint64_t offset, meta_page *meta, ocrprep_error *error)
{
    TRY(read_at(file, offset, meta, sizeof *meta, error));
    size_t size = meta->free_pages.page_size;
    if (meta->magic != MAGIC || meta->version != 1 || size < 512 || size > 65536 || (size & (size - 1)) != 0)
        return FAIL(error, OCRPREP_BAD_DATA, "it is not an LMDB file, or its start is damaged");
    return OCRPREP_OK;
}

ocrprep_status lmdb_file_open(const char *path, lmdb_file *file, ocrprep_error *error)
{
    *file = (lmdb_file){open(path, O_RDONLY | O_CLOEXEC)};
    struct stat facts;
    if (file->descriptor < 0 || fstat(file->descriptor, &facts) != 0)
        return FAIL_ERRNO(error, "cannot open");
    meta_page first, second;
    TRY(read_meta(file, 0, &first, error));
    file->page_size = first.free_pages.page_size;
    TRY(read_meta(file, file->page_size, &second, error));
    const meta_page *latest = second.transaction > first.transaction ? &second : &first;
    if (latest->last_page >= (uint64_t)facts.st_size / file->page_size)
        return FAIL(error, OCRPREP_BAD_DATA, "the file ends early");
    file->page_count = latest->last_page + 1;
    file->root = latest->data.root;
    file->key_count = MIN(latest->data.key_count, (uint64_t)facts.st_size / sizeof(node_header));
    file->page = malloc(file->page_size);
    return file->page ? OCRPREP_OK : FAIL_MEMORY(error);
}

void lmdb_file_close(lmdb_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file->page);
}

static ocrprep_status load_page(lmdb_file *file, uint64_t number, page_header *header, ocrprep_error *error)
{
    TRY(read_at(file, number * file->page_size, file->page, file->page_size, error));
    memcpy(header, file->page, sizeof *header);
    header->kind &= KINDS;
    return header->number == number ? OCRPREP_OK : FAIL_PAGE(error, number);
}

/* Of the loaded page. Gives where the node's key starts, or 0 if the node does not lie inside the page. */
static size_t read_node(const lmdb_file *file, size_t index, node_header *node)
{
    uint16_t offset;
    memcpy(&offset, file->page + sizeof(page_header) + index * sizeof offset, sizeof offset);
    if (offset < sizeof(page_header) || offset + sizeof *node > file->page_size)
        return 0;
    memcpy(node, file->page + offset, sizeof *node);
    return offset + sizeof *node + node->key_size <= file->page_size ? offset + sizeof *node : 0;
}

static int compare_key(const lmdb_file *file, size_t key_at, const node_header *node, const char *key)
{
    int order = memcmp(file->page + key_at, key, MIN(node->key_size, strlen(key)));
    return order ? order : ORDER(node->key_size, strlen(key));
}

/* The last node whose key is not after `key`, or else the first. As read_node(). */
static size_t find_node(const lmdb_file *file, const page_header *header, const char *key, node_header *node)
{
    if (header->offsets_end < sizeof *header + sizeof(uint16_t) || header->offsets_end > file->page_size)
        return 0;
    size_t low = 0, high = (header->offsets_end - sizeof *header) / sizeof(uint16_t);
    while (high - low > 1) {
        size_t middle = (low + high) / 2, key_at = read_node(file, middle, node);
        if (!key_at)
            return 0;
        *(compare_key(file, key_at, node, key) <= 0 ? &low : &high) = middle;
    }
    return read_node(file, low, node);
}

static ocrprep_status read_value(lmdb_file *file, uint64_t leaf, node_header node, size_t at, buffer *value,
                                 ocrprep_error *error)
{
    uint64_t first = 0, offset = leaf * file->page_size + at;
    if (at + (node.flags & VALUE_OVERFLOWS ? sizeof first : node.size) > file->page_size)
        return FAIL_PAGE(error, leaf);
    if (node.flags & VALUE_OVERFLOWS) {
        memcpy(&first, file->page + at, sizeof first);
        offset = first * file->page_size + sizeof(page_header);
        if (first >= file->page_count || offset + node.size > file->page_count * file->page_size)
            return FAIL_PAGE(error, leaf);
        page_header header;
        TRY(load_page(file, first, &header, error));
        if (header.kind != OVERFLOW)
            return FAIL_PAGE(error, first);
    }
    void *bytes = buffer_extend(value, node.size);
    return bytes ? read_at(file, offset, bytes, node.size, error) : FAIL_MEMORY(error);
}

ocrprep_status lmdb_file_get(lmdb_file *file, const char *key, buffer *value, ocrprep_error *error)
{
    buffer_free(value);
    uint64_t number = file->root, above = 0;
    if (number == NO_ROOT)
        return OCRPREP_OK;
    for (int depth = 0; depth < DEEPEST && number < file->page_count; depth++) {
        page_header header;
        node_header node;
        TRY(load_page(file, number, &header, error));
        size_t key_at = header.kind == BRANCH || header.kind == LEAF ? find_node(file, &header, key, &node) : 0;
        if (!key_at)
            return FAIL_PAGE(error, number);
        if (header.kind == LEAF && compare_key(file, key_at, &node, key) != 0)
            return OCRPREP_OK;
        if (header.kind == LEAF)
            return read_value(file, number, node, key_at + node.key_size, value, error);
        above = number;
        number = node.size | (uint64_t)node.flags << 32;
    }
    return FAIL_PAGE(error, above);
}
