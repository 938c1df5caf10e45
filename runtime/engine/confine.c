#include "runtime/engine/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// clang-format off
#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)
#define ANSWER(call, action) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 1), RETURN(action)
#define ALLOW(call) ANSWER(call, SECCOMP_RET_ALLOW)
#define BY_FLAGS(call, argument, flags, with_any, with_none) \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 4), LOAD(args[argument]), \
    BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, flags, 0, 1), RETURN(with_any), RETURN(with_none)

static struct sock_filter rules[] = {
    LOAD(nr),
    ALLOW(futex), ALLOW(mmap), ALLOW(munmap), ALLOW(mremap), ALLOW(mprotect), ALLOW(madvise), ALLOW(brk),
    ALLOW(mincore), ALLOW(msync), ALLOW(mlock), ALLOW(munlock), ALLOW(memfd_create), ALLOW(process_vm_readv),
    ALLOW(read), ALLOW(readv), ALLOW(pread64), ALLOW(write), ALLOW(writev), ALLOW(lseek), ALLOW(close),
    ALLOW(fcntl), ALLOW(dup), ALLOW(dup3), ALLOW(pipe2), ALLOW(eventfd2), ALLOW(ioctl), ALLOW(ppoll),
    ALLOW(pselect6), ALLOW(fstat), ALLOW(newfstatat), ALLOW(statx), ALLOW(faccessat), ALLOW(readlinkat),
    ALLOW(getdents64), ALLOW(getcwd), ALLOW(chdir),
    ALLOW(rt_sigaction), ALLOW(rt_sigprocmask), ALLOW(rt_sigreturn), ALLOW(sigaltstack), ALLOW(tgkill),
    ALLOW(restart_syscall), ALLOW(exit), ALLOW(exit_group), ALLOW(set_robust_list), ALLOW(rseq), ALLOW(prctl),
    ALLOW(sched_yield), ALLOW(sched_getaffinity), ALLOW(sched_setaffinity), ALLOW(sched_getattr),
    ALLOW(sched_setattr), ALLOW(sched_getparam), ALLOW(sched_getscheduler), ALLOW(getcpu),
    ALLOW(clock_gettime), ALLOW(clock_getres), ALLOW(clock_nanosleep), ALLOW(nanosleep), ALLOW(gettimeofday),
    ALLOW(times), ALLOW(getrusage), ALLOW(prlimit64), ALLOW(sysinfo), ALLOW(uname), ALLOW(getrandom),
    ALLOW(getpid), ALLOW(getppid), ALLOW(gettid), ALLOW(getuid), ALLOW(geteuid), ALLOW(getgid), ALLOW(getegid),
#ifdef __x86_64__
    ALLOW(access), ALLOW(stat), ALLOW(lstat), ALLOW(readlink), ALLOW(dup2), ALLOW(poll), ALLOW(select),
    ALLOW(pause), ALLOW(alarm), ALLOW(time),
#endif
    // Its flags are out of a filter's sight, and the C library then uses the older call.
    ANSWER(clone3, SECCOMP_RET_ERRNO | ENOSYS),
    BY_FLAGS(clone, 0, CLONE_THREAD, SECCOMP_RET_ALLOW, SECCOMP_RET_TRAP),
    BY_FLAGS(openat, 2, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, SECCOMP_RET_TRAP, SECCOMP_RET_ALLOW),
    RETURN(SECCOMP_RET_TRAP),
};
// clang-format on

static void on_refusal(int)
{
    _exit(EXIT_REACHED_OUT);
}

bool confine(void)
{
    signal(SIGSYS, on_refusal);
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){G_N_ELEMENTS(rules), rules}) == 0;
}
