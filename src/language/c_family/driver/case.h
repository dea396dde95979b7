/* One case: loads the student's library, and makes the call or takes the steps. */

/* Where a case's process differs from one that is the driver itself. */
struct case_place {
    /* From now on, what is printed counts. */
    void (*start_printing)(void);
    void (*report_step)(const char *fields);
    /* Sends the last reply and ends the process. */
    void (*finish)(const char *fields);
};

static const struct case_place *place;
static const struct fairmark_json *request;
static size_t steps_begun;
/* The runtime's, once the library is loaded. */
static void (*open_reply)(const char *id);

static const struct fairmark_json *field(const char *name) { return json_field(request, name); }

static size_t number_in(const struct fairmark_json *value) { return strtoul(value->text, NULL, 10); }

static int is_scenario(void) { return strcmp(field("op")->text, "scenario") == 0; }

/* A target is a library's path, or a list of that and the number of a function in it. */
static const char *library_path(void) {
    const struct fairmark_json *target = field("target");
    return target->kind == '[' ? target->items[0].text : target->text;
}

static void start_reply(void) {
    if (open_reply) open_reply(field("id")->text);
    else fprintf(stderr, "\n" MARK "%s\",", field("id")->text);
}

static void give_input(const struct fairmark_json *text) {
    if (!offer_input(text)) place->finish("\"outcome\":\"processes\"");
}

static void begin_step(void) {
    const struct fairmark_json *steps = field("script_steps");
    if (steps_begun < steps->count) give_input(json_field(&steps->items[steps_begun++], "stdin"));
    answer.length = 0;
}

static void end_step(void) {
    fflush(stdout);
    if (has_read_input()) place->finish("\"outcome\":\"input\"");
    place->report_step(answer.text);
}

static void end_step_with(const void *value, fairmark_whole count, size_t size, int sort) {
    put("\"outcome\":\"returned\",%s", value ? "\"value\":" : "\"void\":true");
    if (value && count < 0) put_scalar(value, size, sort);
    else if (value && sort == 'c') put_text(value, strnlen(value, (size_t)count));
    else if (value && sort == 'o') put("{\"other\":\"an array\"}");
    else if (value) put_array(value, count, size, sort);
    end_step();
}

static const struct fairmark_host host = {
    take_argument, take_length, take_room,  give_scalar, give_array, put_json,
    put_text,      put_scalar,  note_stack, begin_step,  end_step,   end_step_with,
};

/* The runtime in the student's library reads these as it loads, just as it does in a program. */
static void set_limits(void) {
    const struct fairmark_json *cut = field("cut");
    set_variable("FAIRMARK_CUT", strncpy(zeroed(cut->source_length + 1, 1), cut->source, cut->source_length));
    set_variable("FAIRMARK_STEPS", field("steps")->text);
    set_variable("FAIRMARK_DEPTH", field("depth")->text);
}

static void make_call(void *library, const struct fairmark_json *operation, int watch) {
    const struct fairmark_json *target = field("target"), *values = json_field(operation, "args");
    const struct fairmark_json *input = json_field(operation, "input");
    __typeof__(&fairmark_call) call = (void *)find_symbol(library, "fairmark_call");
    give_input(input->kind == '"' ? input : field("input"));
    answer.length = 0;
    if (call) return call_with(call, &host, values, watch);
    __typeof__(&fairmark_answer) answer_call = (void *)find_symbol(library, "fairmark_answer");
    answer_call(&host, target->kind == '[' ? (int)number_in(&target->items[1]) : 0, values, watch);
}

static void seed_numbers(void) { srand((unsigned)number_in(field("seed"))); }

/* Ends the process. */
static void run_case(const struct case_place *where) {
    const struct fairmark_json *before = field("before");
    place = where;
    set_limits();
    seed_numbers();
    void *library = open_library(library_path());
    open_reply = library ? (void *)find_symbol(library, "fairmark_open_reply") : NULL;
    if (!open_reply)
        place->finish("\"outcome\":\"blocked\",\"kind\":\"undecided\",\"message\":"
                      "\"The code compiles, but could not be loaded. Are its arrays too large?\"");
    watch_crashes(library_path());
    /* Each of the earlier calls leaves the random numbers as they start. */
    for (size_t index = 0; index < before->count; index++) {
        make_call(library, &before->items[index], 0);
        seed_numbers();
    }
    fflush(stdout);
    place->start_printing();
    if (is_scenario()) {
        __typeof__(&fairmark_scenario) scenario = (void *)find_symbol(library, "fairmark_scenario");
        scenario(&host, (int)number_in(field("script")));
        place->finish("\"outcome\":\"returned\",\"value\":null");
    }
    make_call(library, request, field("watch")->kind == 't');
    place->finish(has_read_input() ? "\"outcome\":\"input\"" : answer.text);
}

/* How much of what is printed is to come back. */
static size_t printing_kept(void) { return number_in(field(is_scenario() ? "output_bytes" : "keep_bytes")); }

/* Where it is judged, printing is held to the limit, and is not just cut short. */
static int is_printing_judged(void) { return printing_kept() >= number_in(field("output_bytes")); }
