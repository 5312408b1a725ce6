/* HTML through libxml2, which would cost every run milliseconds if it were linked. */
#include <dlfcn.h>
#include <libxml/HTMLparser.h>
#include <pthread.h>
#include <string.h>

#include "core/memory.h"
#include "labels/syntax/xml.h"

static struct {
    __typeof__(htmlReadMemory) *read;
    __typeof__(xmlFreeDoc) *release;
} libxml;

static void load_libxml(void)
{
    /* Version 2.14 changed the library's name, and must match the headers. */
    void *library = dlopen(LIBXML_VERSION >= 21400 ? "libxml2.so.16" : "libxml2.so.2", RTLD_NOW);
    void (*start)(void) = library ? dlsym(library, "xmlInitParser") : NULL;
    if (!start)
        return;
    start();
    libxml.read = dlsym(library, "htmlReadMemory");
    libxml.release = dlsym(library, "xmlFreeDoc");
}

static bool copy_attributes(const xmlNode *from, xml_node *to)
{
    for (const xmlAttr *attribute = from->properties; attribute; attribute = attribute->next) {
        const xmlNode *value = attribute->children;
        if (value && value->content &&
            (text_list_add(&to->attributes, (const char *)attribute->name, NULL) != OCRPREP_OK ||
             text_list_add(&to->attributes, (const char *)value->content, NULL) != OCRPREP_OK))
            return false;
    }
    return true;
}

/* A little past this depth libxml2 stops, and hands over what it has as if that were all. */
static ocrprep_status copy_nodes(const xmlNode *node, xml_node *parent, int depth, ocrprep_error *error)
{
    if (depth > DEEPEST_NESTING)
        return FAIL(error, OCRPREP_TOO_LARGE, "elements nest more than %d deep; are some not closed?", DEEPEST_NESTING);
    for (; node; node = node->next) {
        if (node->type == XML_ELEMENT_NODE) {
            xml_node *copy = xml_add_element(parent, (const char *)node->name, node->line);
            if (!copy || !copy_attributes(node, copy))
                return FAIL_MEMORY(error);
            TRY(copy_nodes(node->children, copy, depth + 1, error));
        } else if (node->type == XML_TEXT_NODE && node->content) {
            const char *text = (const char *)node->content;
            if (!xml_add_characters(parent, text, strlen(text)))
                return FAIL_MEMORY(error);
        }
    }
    return OCRPREP_OK;
}

ocrprep_status label_file_read_html(label_file *file, xml_reader *read, ocrprep_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_libxml);
    if (!libxml.read || !libxml.release)
        return FAIL(error, OCRPREP_MISSING, "reading hOCR needs libxml2 (Debian package libxml2)");

    int options = HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC;
    xmlDoc *document = libxml.read(file->text, (int)file->size, NULL, "UTF-8", options);
    if (!document)
        return FAIL(error, OCRPREP_BAD_DATA, "not HTML");
    xml_node *root = alloc_zeroed(1, sizeof *root);
    ocrprep_status status = root ? copy_nodes(document->children, root, 0, error) : FAIL_MEMORY(error);
    libxml.release(document);
    if (status == OCRPREP_OK)
        status = read(file, root, error);
    xml_free(root);
    return status;
}
