// --via through a real sshd and a real Slurm, which each test starts for itself on loopback.
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/remote/far.h"
#include "tests/support/screen.h"

typedef struct {
    GPid pid;
    int input; // its end ends the process, also if the test dies
} Process;

static Process start_until_it_speaks(char **words)
{
    Process process;
    int output;
    char word[8];
    g_assert_true(g_spawn_async_with_pipes(NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH,
                                           NULL, NULL, &process.pid, &process.input, &output, NULL, NULL));
    g_assert_cmpint(read(output, word, sizeof word), >, 0);
    close(output);
    return process;
}

static Process start_server(char *kind)
{
    return start_until_it_speaks((char *[]){"tests/remote/servers", kind, (char *)g_get_tmp_dir(), NULL});
}

static void stop(Process process)
{
    close(process.input);
    waitpid(process.pid, NULL, 0);
}

TEST(over_ssh, "/remote/ssh-carries-files-and-results")
{
    Process server = start_server("sshd");
    g_autofree char *via = g_strdup_printf("ssh -F %s/ssh.conf trusting", g_get_tmp_dir());
    Session *session = session_new();
    assert_files_travel(session, via);
    session_free(session);
    stop(server);
}

TEST(prompts, "/remote/ssh-asks-on-the-screen-and-a-dropped-link-comes-back")
{
    Process server = start_server("sshd");
    test_write("far.cu", FAR_SOURCE);
    test_write("via", "echo $$ >ssh.pid; exec ssh \"$@\"");
    g_autofree char *arguments =
        g_strdup_printf("--via 'sh via -F %s/ssh.conf asking' far.cu", g_get_tmp_dir());
    Screen *screen = screen_start(arguments);
    screen_wait_for(screen, "continue connecting");
    screen_type(screen, "yes");
    screen_wait_for(screen, "› yes");
    screen_keys(screen, "Enter");
    screen_wait_for(screen, "Enter passphrase");
    screen_type(screen, "open sesame");
    g_assert_null(strstr(screen_text(screen), "sesame"));
    screen_keys(screen, "Enter");
    screen_wait_for(screen, "700  701");

    g_autofree char *path = test_path("ssh.pid");
    g_autofree char *pid = NULL;
    g_assert_true(g_file_get_contents(path, &pid, NULL, NULL));
    kill((pid_t)g_ascii_strtoll(pid, NULL, 10), SIGKILL);
    screen_keys(screen, "End");
    screen_type(screen, "*");
    screen_wait_for(screen, "Enter passphrase");
    screen_keys(screen, "Escape");
    screen_wait_for(screen, "was stopped");
    screen_type(screen, "2");
    screen_keys(screen, "C-r");
    screen_wait_for(screen, "Enter passphrase");
    screen_type(screen, "open sesame");
    screen_keys(screen, "Enter");
    screen_wait_for(screen, "700  702");
    screen_free(screen);
    stop(server);
}

TEST(through_slurm, "/remote/slurm-shows-a-queued-job-as-waiting")
{
    Process server = start_server("slurm");
    g_autofree char *configuration = g_build_filename(g_get_tmp_dir(), "slurm.conf", NULL);
    g_autofree char *build = g_canonicalize_filename("build", NULL);
    g_autofree char *path = g_strconcat(build, ":", g_getenv("PATH"), NULL);
    g_setenv("SLURM_CONF", configuration, TRUE);
    g_setenv("PATH", path, TRUE);
    Process rival =
        start_until_it_speaks((char *[]){"srun", "--gres=gpu:1", "sh", "-c", "echo mine; cat", NULL});
    test_write("far.cu", FAR_SOURCE);
    Screen *screen = screen_start("--via 'srun --gres=gpu:1' far.cu");
    screen_wait_for(screen, "queued and waiting");
    screen_keys(screen, "End");
    screen_type(screen, " * 2");
    stop(rival);
    screen_wait_for(screen, "700  702");
    screen_free(screen);

    Session *session = session_new();
    assert_files_travel(session, "srun --gres=gpu:1");
    session_free(session);
    stop(server);
}
