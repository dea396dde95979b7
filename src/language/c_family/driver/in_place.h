/* Runs a case in the driver's own process, where no other is to be had. That spends the driver. */

static FILE *printed_file;
static long printed_before;

static void print_to_file(void) {
    if (printing_kept() == 0 || !(printed_file = tmpfile())) return;
    dup2(fileno(printed_file), 1);
}

/* Writes `stdout`, with its comma, for what was printed since the last time. */
static void write_new_printing(void) {
    if (!printed_file) return;
    size_t room = printing_kept();
    char *text = zeroed(room + 1, 1);
    fflush(stdout);
    lseek(1, printed_before, SEEK_SET);
    ssize_t length = read(1, text, room);
    printed_before = (long)lseek(1, 0, SEEK_END);
    answer.length = 0;
    put_text(text, length > 0 ? (size_t)length : 0);
    fprintf(stderr, "\"stdout\":%s,", answer.text);
    free(text);
}

static void report_step_in_place(const char *fields) {
    char *own = strdup(fields);
    fprintf(stderr, "\n" MARK "%s\",\"step\":{", field("id")->text);
    write_new_printing();
    fprintf(stderr, "%s}}\n", own);
    free(own);
}

static void finish_in_place(const char *fields) {
    char *own = strdup(fields);
    fflush(NULL);
    start_reply();
    write_new_printing();
    if (is_printing_judged() && (size_t)printed_before > printing_kept()) own = "\"outcome\":\"output\"";
    fprintf(stderr, "%s,\"spent\":true}\n", own);
    fflush(stderr);
    _Exit(0);
}

static const struct case_place in_place = {print_to_file, report_step_in_place, finish_in_place};
