#include "isa/ppc/capstone.h"

#include <capstone/capstone.h>
#include <dlfcn.h>
#include <glib.h>
#include <pthread.h>

static struct {
    __typeof__(cs_open) *open;
    __typeof__(cs_disasm) *disasm;
    __typeof__(cs_free) *free;
    __typeof__(cs_close) *close;
} capstone;

static void load_capstone(void) {
    void *library = dlopen("libcapstone.so." G_STRINGIFY(CS_API_MAJOR), RTLD_LAZY);
    if (!library)
        return;
    capstone.open = dlsym(library, "cs_open");
    capstone.disasm = dlsym(library, "cs_disasm");
    capstone.free = dlsym(library, "cs_free");
    capstone.close = dlsym(library, "cs_close");
}

// A handle cannot be shared between threads, and is cheap enough to open for each word.
bool ppc_ask_capstone(uint32_t word, uint32_t pc, char text[DISASSEMBLY_SIZE]) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_capstone);
    csh handle;
    if (!capstone.open ||
        capstone.open(CS_ARCH_PPC, CS_MODE_32 | CS_MODE_BIG_ENDIAN, &handle) != CS_ERR_OK)
        return false;
    uint32_t code = GUINT32_TO_BE(word);
    cs_insn *found;
    size_t count = capstone.disasm(handle, (const uint8_t *)&code, sizeof code, pc, 1, &found);
    if (count) {
        g_snprintf(text, DISASSEMBLY_SIZE, "%s %s", found->mnemonic, found->op_str);
        g_strchomp(text);
        capstone.free(found, count);
    }
    capstone.close(&handle);
    return count;
}
