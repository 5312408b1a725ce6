/* HTML through libxml2, which would cost every run milliseconds if it were linked. */
#include <libxml/HTMLparser.h>
#include <stdio.h>
#include <string.h>

#include "core/library.h"
#include "core/memory.h"
#include "core/text_file.h"
#include "core/utf8.h"
#include "labels/syntax/xml.h"

#define LIBXML_FUNCTIONS(X) X(xmlInitParser) X(htmlReadMemory) X(xmlFreeDoc)
static struct {
    LIBXML_FUNCTIONS(LIBRARY_POINTER)
} libxml;

static void start_libxml(void)
{
    libxml.xmlInitParser();
}

/* Version 2.14 changed the library's name, and must match the headers. */
static lazy_library library = {"reading hOCR", LIBXML_VERSION >= 21400 ? "libxml2.so.16" : "libxml2.so.2", "libxml2",
                               LIBRARY_TABLE(libxml, LIBXML_FUNCTIONS), start_libxml};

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

/* Copies the name that follows `key` in `text`, if there is one. */
static void copy_name_after(const xmlChar *text, const char *key, char name[ENCODING_NAME_SIZE])
{
    const char *start = text ? strcasestr((const char *)text, key) : NULL;
    if (!start)
        return;
    start += strlen(key);
    start += strspn(start, "=\"' ");
    snprintf(name, ENCODING_NAME_SIZE, "%.*s", (int)strcspn(start, "\"'; ?"), start);
}

/* libxml2 would follow the declaration itself, but then takes whatever it cannot decode for Latin-1, in silence. */
static void find_encoding(const xmlNode *node, char name[ENCODING_NAME_SIZE])
{
    for (; node && !*name; node = node->next) {
        if (node->type == XML_PI_NODE)
            copy_name_after(node->content, "encoding", name);
        if (node->type != XML_ELEMENT_NODE)
            continue;
        bool is_meta = strcmp((const char *)node->name, "meta") == 0;
        for (const xmlAttr *attribute = node->properties; is_meta && attribute; attribute = attribute->next)
            if (attribute->children)
                copy_name_after(attribute->children->content,
                                strcmp((const char *)attribute->name, "charset") == 0 ? "" : "charset", name);
        find_encoding(node->children, name);
    }
}

static ocrprep_status parse(const char *text, size_t size, const char *encoding, xmlDoc **document,
                            ocrprep_error *error)
{
    int options = HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC;
    *document = libxml.htmlReadMemory(text, (int)size, NULL, encoding, options);
    return *document ? OCRPREP_OK : FAIL(error, OCRPREP_BAD_DATA, "not HTML");
}

/* Any bytes are Latin-1, which is enough to find what the text declares. */
static ocrprep_status parse_as_declared(const label_file *file, xmlDoc **document, ocrprep_error *error)
{
    char encoding[ENCODING_NAME_SIZE] = "";
    TRY(parse(file->text, file->size, "ISO-8859-1", document, error));
    find_encoding((*document)->children, encoding);
    libxml.xmlFreeDoc(*document);
    if (!*encoding || strcasecmp(encoding, "utf-8") == 0)
        return FAIL(error, OCRPREP_BAD_DATA, NOT_UTF8, (unsigned char)*utf8_fault(file->text));
    /* In HTML, this name stands for the wider set of Windows. */
    const char *name = strcasecmp(encoding, "iso-8859-1") == 0 ? "windows-1252" : encoding;
    buffer text = {0};
    ocrprep_status status = text_convert(name, file->text, file->size, &text, error);
    if (status == OCRPREP_OK)
        status = parse(text.data, text.size, "UTF-8", document, error);
    buffer_free(&text);
    return status;
}

ocrprep_status label_file_read_html(label_file *file, xml_reader *read, ocrprep_error *error)
{
    xmlDoc *document;
    TRY(library_load(&library, error));
    TRY(utf8_fault(file->text) ? parse_as_declared(file, &document, error)
                               : parse(file->text, file->size, "UTF-8", &document, error));
    xml_node *root = alloc_zeroed(1, sizeof *root);
    ocrprep_status status = root ? copy_nodes(document->children, root, 0, error) : FAIL_MEMORY(error);
    libxml.xmlFreeDoc(document);
    if (status == OCRPREP_OK)
        status = read(file, root, error);
    xml_free(root);
    return status;
}
