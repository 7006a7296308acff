// How a system call comes in and goes back, which calls exist, and those about the process itself.
#include "isa/nios2/nios2.h"
#include "isa/ppc/ppc.h"
#include "isa/ppc/state.h"
#include "sim/boards/linux_kernel.h"

enum { PPC_NUMBER = 0, NIOS2_NUMBER = 2, NIOS2_HAS_FAILED = 7 }; // Registers.
enum { LAST_SIGNAL = 64, LINUX_SIG_IGN = 1, SIGACTION_BYTES = 20, SIGSET_BYTES = 8 };
enum { LINUX_RLIMIT_STACK = 3, SYSINFO_BYTES = 64, RANDOM_BYTE_LIMIT = 256 };
enum { NANOSECONDS = 1000000000, FUTEX_COMMAND = 0x7F, LINUX_FUTEX_WAKE = 1 };

// SIGCHLD, SIGCONT, SIGURG and SIGWINCH do not end a process.
#define HARMLESS_SIGNALS (1U << 16 | 1U << 17 | 1U << 22 | 1U << 27)

static int64_t succeed(const struct linux_call *call G_GNUC_UNUSED) {
    return 0;
}

static int64_t find_no_file(const struct linux_call *call G_GNUC_UNUSED) {
    return -LINUX_ENOENT;
}

// For calls that the C library can do without.
static int64_t decline(const struct linux_call *call G_GNUC_UNUSED) {
    return -LINUX_ENOSYS;
}

static int64_t give_pid(const struct linux_call *call G_GNUC_UNUSED) {
    return LINUX_PID;
}

static int64_t give_uid(const struct linux_call *call G_GNUC_UNUSED) {
    return LINUX_UID;
}

static int64_t exit_process(const struct linux_call *call) {
    machine_end(call->machine, END_EXIT, linux_argument(call, 0));
    return 0;
}

static uint64_t signal_bit(uint32_t signal) {
    return (uint64_t)1 << (signal - 1);
}

static int64_t send_signal(const struct linux_call *call, unsigned argument) {
    uint32_t signal = linux_argument(call, argument);
    if (signal > LAST_SIGNAL)
        return -LINUX_EINVAL;
    if (signal && !((call->process->ignored_signals | HARMLESS_SIGNALS) & signal_bit(signal)))
        machine_end(call->machine, END_SIGNAL, signal);
    return 0;
}

// 0 is the process's own group.
static int64_t kill_process(const struct linux_call *call) {
    uint32_t pid = linux_argument(call, 0);
    return pid == LINUX_PID || pid == 0 ? send_signal(call, 1) : -LINUX_ESRCH;
}

static int64_t kill_thread(const struct linux_call *call) {
    bool is_own = linux_argument(call, 0) == LINUX_PID && linux_argument(call, 1) == LINUX_PID;
    return is_own ? send_signal(call, 2) : -LINUX_ESRCH;
}

// A handler is accepted and never called: its signal ends the run like any other.
static int64_t set_signal_action(const struct linux_call *call) {
    uint32_t signal = linux_argument(call, 0);
    if (signal == 0 || signal > LAST_SIGNAL)
        return -LINUX_EINVAL;
    uint64_t *ignored = &call->process->ignored_signals;
    uint32_t old_handler = *ignored & signal_bit(signal) ? LINUX_SIG_IGN : 0;
    uint32_t handler = old_handler;
    uint32_t action = linux_argument(call, 1);
    if (action && linux_get_word(call, action, &handler) < 0)
        return -LINUX_EFAULT;
    *ignored &= ~signal_bit(signal);
    *ignored |= handler == LINUX_SIG_IGN ? signal_bit(signal) : 0;
    struct span old = {linux_argument(call, 2), SIGACTION_BYTES};
    const struct field fields[] = {{0, 4, old_handler}, {0}};
    return old.address ? linux_put_fields(call, old, fields) : 0;
}

// No signal is ever blocked.
static int64_t set_signal_mask(const struct linux_call *call) {
    struct span old = {linux_argument(call, 2), SIGSET_BYTES};
    return old.address ? linux_put_fields(call, old, (const struct field[]){{0}}) : 0;
}

// Two numbers of `bytes` each.
static int64_t put_pair(const struct linux_call *call, uint32_t address, unsigned bytes,
                        uint64_t first, uint64_t second) {
    const struct field fields[] = {{0, bytes, first}, {bytes, bytes, second}, {0}};
    return linux_put_fields(call, (struct span){address, 2 * bytes}, fields);
}

static uint64_t limit_of(uint32_t resource) {
    return resource == LINUX_RLIMIT_STACK ? LINUX_STACK_BYTES : UINT64_MAX;
}

static int64_t get_limit(const struct linux_call *call) {
    uint64_t limit = limit_of(linux_argument(call, 0));
    return put_pair(call, linux_argument(call, 1), 4, limit, limit);
}

// A new limit is ignored.
static int64_t exchange_limit(const struct linux_call *call) {
    uint64_t limit = limit_of(linux_argument(call, 1));
    uint32_t old = linux_argument(call, 3);
    return old ? put_pair(call, old, 8, limit, limit) : 0;
}

// Every clock shows the simulated time since the start.
static int64_t put_time(const struct linux_call *call, unsigned bytes) {
    uint64_t cycles = call->machine->state->cycles;
    uint64_t hz = call->machine->system->board->clock_hz;
    machine_read_clock(call->machine, CLOCK_OTHER);
    return put_pair(call, linux_argument(call, 1), bytes, cycles / hz,
                    cycles % hz * NANOSECONDS / hz);
}

static int64_t get_time_32(const struct linux_call *call) {
    return put_time(call, 4);
}

static int64_t get_time_64(const struct linux_call *call) {
    return put_time(call, 8);
}

static int64_t get_random(const struct linux_call *call) {
    uint8_t bytes[RANDOM_BYTE_LIMIT];
    uint32_t wanted = linux_argument(call, 1);
    struct span span = {linux_argument(call, 0), MIN(wanted, RANDOM_BYTE_LIMIT)};
    linux_fill_random(bytes, span.size);
    return linux_put_bytes(call, span, bytes) < 0 ? -LINUX_EFAULT : (int64_t)span.size;
}

// qsort asks how much memory there is.
static int64_t get_system_info(const struct linux_call *call) {
    enum { MEMORY = LINUX_HEAP_BYTES + LINUX_MAPPING_BYTES };
    // totalram, freeram and mem_unit
    static const struct field fields[] = {{16, 4, MEMORY}, {20, 4, MEMORY}, {52, 4, 1}, {0}};
    return linux_put_fields(call, (struct span){linux_argument(call, 0), SYSINFO_BYTES}, fields);
}

// With one thread there is nobody to wake, and a wait would never end.
static int64_t use_futex(const struct linux_call *call) {
    return (linux_argument(call, 1) & FUTEX_COMMAND) == LINUX_FUTEX_WAKE ? 0 : -LINUX_ENOSYS;
}

// clang-format off
static const struct {
    const char *name;
    linux_function *function;
} calls[] = {
    {"write", linux_write},          {"writev", linux_writev},        {"read", linux_read},
    {"close", linux_close},          {"lseek", linux_seek},           {"_llseek", linux_seek},
    {"llseek", linux_seek},          {"ioctl", linux_ioctl},          {"fcntl64", linux_fcntl},
    {"fstat64", linux_fstat},        {"fstatat64", linux_fstatat},    {"statx", linux_statx},

    {"brk", linux_brk},              {"mmap", linux_mmap},            {"mmap2", linux_mmap},
    {"munmap", linux_munmap},        {"mprotect", succeed},           {"mremap", decline},
    {"madvise", decline},

    {"exit", exit_process},          {"exit_group", exit_process},    {"kill", kill_process},
    {"tkill", kill_process},         {"tgkill", kill_thread},
    {"rt_sigaction", set_signal_action},                {"rt_sigprocmask", set_signal_mask},

    {"getpid", give_pid},            {"gettid", give_pid},            {"set_tid_address", give_pid},
    {"getuid", give_uid},            {"geteuid", give_uid},           {"getgid", give_uid},
    {"getegid", give_uid},           {"set_robust_list", decline},    {"rseq", decline},
    {"futex", use_futex},            {"futex_time64", use_futex},
    {"getrlimit", get_limit},        {"ugetrlimit", get_limit},       {"prlimit64", exchange_limit},
    {"sysinfo", get_system_info},    {"getrandom", get_random},
    {"clock_gettime", get_time_32},  {"clock_gettime64", get_time_64},

    {"open", find_no_file},          {"openat", find_no_file},        {"access", find_no_file},
    {"faccessat", find_no_file},     {"readlink", find_no_file},      {"readlinkat", find_no_file},
    {"stat64", find_no_file},        {"lstat64", find_no_file},       {"unlink", find_no_file},
    {"unlinkat", find_no_file},
};
// clang-format on

// NULL for an unsupported call.
static linux_function *function_for(const struct arch *arch, uint32_t number) {
    const char *name = linux_call_name(arch, number);
    for (size_t i = 0; name && i < G_N_ELEMENTS(calls); i++)
        if (g_str_equal(calls[i].name, name))
            return calls[i].function;
    return NULL;
}

static bool is_system_call(const struct arch *arch, unsigned exception, uint32_t word) {
    if (arch == &ppc_arch)
        return exception == PPC_SYSTEM_CALL;
    return exception == NIOS2_TRAP && nios2_trap_operand(word) == NIOS2_TRAP_SYSTEM_CALL;
}

static unsigned number_register(const struct arch *arch) {
    return arch == &ppc_arch ? PPC_NUMBER : NIOS2_NUMBER;
}

// Both cores give an error as its positive number, with a flag beside it.
static void give_result(struct cpu *cpu, int64_t result) {
    const uint32_t cr0_so = (uint32_t)CR_SO << cr_field_shift(0);
    cpu_write(cpu, cpu->core->arch->result, (uint32_t)ABS(result));
    if (cpu->core->arch == &ppc_arch)
        cpu_write_bits(cpu, REG_CONDITION, cr0_so, result < 0 ? cr0_so : 0);
    else
        cpu_write(cpu, NIOS2_HAS_FAILED, result < 0);
}

bool linux_answer(struct machine *machine, struct cpu *cpu) {
    const struct arch *arch = cpu->core->arch;
    if (!is_system_call(arch, cpu->exception, cpu->word))
        return false;
    linux_function *function = function_for(arch, cpu_read(cpu, number_register(arch)));
    if (!function)
        return false;
    struct linux_call call = {machine, cpu,
                              state_part(machine->state, machine->system->host_place)};
    int64_t result = function(&call);
    if (machine->state->end == RUNNING)
        give_result(cpu, result);
    return true;
}

char *linux_explain(const struct machine *machine) {
    const struct state *state = machine->state;
    const struct arch *arch = machine->system->core->arch;
    uint32_t place = map_place(&machine->system->map, state->pc);
    if (place == NO_PLACE || !is_system_call(arch, state->end_detail, machine_get(machine, place)))
        return NULL;
    uint32_t number = state->registers[number_register(arch)];
    const char *name = linux_call_name(arch, number);
    return g_strdup_printf("the linux board does not support system call %u (%s)", number,
                           name ? name : "unknown");
}
