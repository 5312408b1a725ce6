// ocrprep-pdf keeps one PDF open in poppler, and answers the library's requests: see lib/codecs/pdf/protocol.h.
// It is C++ because only poppler's C++ classes tell which glyphs and pictures a page draws.
#include <ErrorCodes.h>
#include <GlobalParams.h>
#include <PDFDoc.h>
#include <splash/SplashBitmap.h>

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "listing.h"
#include "versions.h"

static int library = -1; // the socket

static void send_all(const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(library, static_cast<const char *>(bytes) + done, size - done, MSG_NOSIGNAL);
        if (sent < 0)
            _exit(0);
        done += sent;
    }
}

static void answer(const void *bytes, uint64_t size)
{
    send_all(&size, sizeof size);
    send_all(bytes, size);
}

static std::unique_ptr<PDFDoc> open_document()
{
    struct stat file = {};
    void *bytes = fstat(STDIN_FILENO, &file) == 0 ? mmap(nullptr, file.st_size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0)
                                                  : MAP_FAILED;
    if (bytes == MAP_FAILED) {
        perror("I/O Error");
        _exit(PDF_EXIT_DAMAGED);
    }
    auto document = std::make_unique<PDFDoc>(
        Given<BaseStream>{new MemStream(static_cast<char *>(bytes), 0, file.st_size, Object())});
    if (!document->isOk())
        _exit(document->getErrorCode() == errEncrypted ? PDF_EXIT_ENCRYPTED : PDF_EXIT_DAMAGED);
    return document;
}

// Finding every page brings out the complaints about the whole file, which would otherwise fall on some later page.
static void count_pages(PDFDoc &document, int most)
{
    int32_t count = document.getNumPages();
    for (int number = 1; number <= count && count <= most; number++)
        document.getPage(number);
    answer(&count, sizeof count);
}

// The size of the page's unit, in points. poppler takes it to be 1.
static double user_unit(PDFDoc &document, Page &page)
{
    Object keys = document.getXRef()->fetch(page.getRef());
    Object unit = keys.isDict() ? keys.dictLookup("UserUnit") : Object();
    return unit.isNum() && unit.getNum() > 0 ? unit.getNum() : 1;
}

// Each page gets a new device, so that its pixels do not depend on the pages that this process drew before it.
static void render(PDFDoc &document, const pdf_request &request, double unit)
{
    SplashColor white = {255, 255, 255};
    Canvas<> device(splashModeRGB8, white);
    device.startDoc(&document);
    document.displayPageSlice(&device, request.page, request.x_dpi * unit, request.y_dpi * unit, 0, false, false, false,
                              0, 0, request.width, request.height);
    SplashBitmap *bitmap = device.getBitmap();
    bool is_whole =
        bitmap && bitmap->getDataPtr() && bitmap->getWidth() == request.width && bitmap->getHeight() == request.height;
    answer(is_whole ? bitmap->getDataPtr() : nullptr, is_whole ? uint64_t{3} * request.width * request.height : 0);
}

static void serve(PDFDoc &document, const pdf_request &request)
{
    if (request.question == PDF_COUNT)
        return count_pages(document, request.page);
    Page *page = document.getPage(request.page);
    if (!page) {
        const pdf_listing missing = {};
        return answer(&missing, sizeof missing);
    }
    double unit = user_unit(document, *page);
    if (request.question == PDF_RENDER)
        return render(document, request, unit);
    std::string listing = list_page(document, request.page, unit, request.question == PDF_GLYPHS);
    answer(listing.data(), listing.size());
}

int main()
{
    library = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO); // whatever a library prints must not get among the answers
    globalParams = std::make_unique<GlobalParams>();
    std::unique_ptr<PDFDoc> document;
    for (pdf_request request; recv(library, &request, sizeof request, MSG_WAITALL) == sizeof request;) {
        if (request.version != PDF_PROTOCOL_VERSION)
            _exit(PDF_EXIT_OTHER_VERSION);
        const itimerval limit = {{}, {request.seconds, 0}};
        setitimer(ITIMER_PROF, &limit, nullptr);
        if (!document)
            document = open_document();
        serve(*document, request);
    }
    _exit(0); // taking the document apart would only cost time
}
