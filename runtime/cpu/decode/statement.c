// The syntax of one instruction, and the taking of its words.
#include "runtime/cpu/decode/decoder.h"

static const Argument missing = {.word = ""};

Operand refuse(Decoder *decoder)
{
    decoder->statement.failed = true;
    return NO_OPERAND;
}

Operand refuse_name(Decoder *decoder, const char *name)
{
    decoder->statement.opcode = name;
    return refuse(decoder);
}

static char *scratch_text(Decoder *decoder, char *text)
{
    g_ptr_array_add(decoder->scratch, text);
    return text;
}

static Argument *read_list(Decoder *decoder);

// argument = ("[" | "{" | "(") list ("]" | "}" | ")") | ["!" | "-"] word {("+" | "-") number}, ["|" argument]
static Argument *read_one(Decoder *decoder)
{
    Scanner *scanner = &decoder->scanner;
    Argument *argument = g_new(Argument, 1);
    *argument = missing;
    g_ptr_array_add(decoder->scratch, argument);
    char first = scanner_peek(scanner);
    if (first && strchr("[{(", first)) {
        argument->bracket = first;
        scanner_advance(scanner);
        argument->first = read_list(decoder);
        if (!scanner_accept(scanner, first == '[' ? "]" : first == '{' ? "}" : ")"))
            refuse(decoder);
    } else {
        argument->inverted = scanner_accept(scanner, "!");
        argument->negative = scanner_accept(scanner, "-");
        argument->word = scanner_take(scanner);
        while (scanner_accept(scanner, "+") || scanner_peek(scanner) == '-')
            argument->offset += scanner_take_integer(scanner);
    }
    if (scanner_accept(scanner, "|"))
        argument->second = read_one(decoder);
    return argument;
}

// list = [argument {"," argument}]
static Argument *read_list(Decoder *decoder)
{
    Argument *first = NULL, **link = &first;
    while (!strchr(";]})", scanner_peek(&decoder->scanner))) {
        *link = read_one(decoder);
        link = &(*link)->next;
        if (!scanner_accept(&decoder->scanner, ","))
            break;
    }
    return first;
}

static void split_opcode(Decoder *decoder)
{
    Statement *statement = &decoder->statement;
    char *rest = scratch_text(decoder, g_strdup(statement->opcode));
    while (rest && statement->word_count < MAX_WORDS)
        statement->words[statement->word_count++] = strsep(&rest, ".");
    if (rest)
        refuse(decoder);
}

// instruction = ["@" ["!"] predicate] opcode list ";"
void read_statement(Decoder *decoder, char *first_token)
{
    Scanner *scanner = &decoder->scanner;
    Statement *statement = &decoder->statement;
    *statement = (Statement){.opcode = first_token, .first_register = decoder->registers->len};
    if (*first_token == '@') {
        bool inverted = scanner_accept(scanner, "!");
        Operand guard = read_operand(decoder, &(Argument){.word = scanner_take(scanner)}, TYPE(pred));
        statement->guard = COMPUTE(decoder, "mov_b32", guard); // the instruction may assign the predicate
        statement->inverted = inverted;
        statement->opcode = scanner_take(scanner);
    }
    while (scanner_peek(scanner) == '.') {
        g_autofree char *longer = g_strconcat(statement->opcode, scanner_take(scanner), NULL);
        statement->opcode = g_string_chunk_insert(scanner->kept, longer);
    }
    split_opcode(decoder);
    Argument *argument = read_list(decoder);
    for (; argument && statement->argument_count < MAX_ARGUMENTS; argument = argument->next)
        statement->arguments[statement->argument_count++] = argument;
    if (argument || scanner_peek(scanner) != ';')
        refuse(decoder);
    scanner_skip_past(scanner, ';');
}

static void drop_word(Statement *statement, int index)
{
    statement->word_count--;
    memmove(&statement->words[index], &statement->words[index + 1],
            (statement->word_count - index) * sizeof(char *));
}

static bool take_text(Statement *statement, const char *text, size_t length)
{
    for (int i = 0; i < statement->word_count; i++) {
        const char *word = statement->words[i];
        if (word[0] == text[0] && strncmp(word, text, length) == 0 && !word[length]) {
            drop_word(statement, i);
            return true;
        }
    }
    return false;
}

bool take_word(Decoder *decoder, const char *word)
{
    return take_text(&decoder->statement, word, strlen(word));
}

int take_one_of(Decoder *decoder, const char *choices)
{
    for (int index = 0; *choices && decoder->statement.word_count; index++) {
        size_t length = strcspn(choices, " ");
        if (take_text(&decoder->statement, choices, length))
            return index;
        choices += length + (choices[length] == ' ');
    }
    return -1;
}

const PtxType *take_type(Decoder *decoder)
{
    Statement *statement = &decoder->statement;
    for (int i = statement->word_count - 1; i >= 0; i--) {
        const PtxType *type = ptx_type_named(statement->words[i]);
        if (type) {
            drop_word(statement, i);
            return type;
        }
    }
    refuse(decoder);
    return TYPE(b32);
}

Space take_space(Decoder *decoder)
{
    Statement *statement = &decoder->statement;
    Space space = SPACE_GENERIC;
    for (int i = 0; i < statement->word_count && space == SPACE_GENERIC; i++)
        if (ptx_space_named(statement->words[i], &space))
            drop_word(statement, i);
    return space;
}

const char *take_rest(Decoder *decoder)
{
    Statement *statement = &decoder->statement;
    char *words[MAX_WORDS + 1] = {};
    memcpy(words, statement->words, statement->word_count * sizeof(char *));
    statement->word_count = 0;
    return scratch_text(decoder, g_strjoinv("_", words));
}

const Argument *argument_at(Decoder *decoder, int index)
{
    if (index >= 0 && index < decoder->statement.argument_count)
        return decoder->statement.arguments[index];
    refuse(decoder);
    return &missing;
}

int items_of(Decoder *decoder, const Argument *argument, const Argument *items[MAX_ITEMS])
{
    items[0] = argument;
    if (!argument->bracket)
        return 1;
    int count = 0;
    for (argument = argument->first; argument && count < MAX_ITEMS; argument = argument->next)
        items[count++] = argument;
    if (argument || !count)
        refuse(decoder);
    return count;
}
