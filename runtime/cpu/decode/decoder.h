// What the parts of the decoder share. Each instruction is read into a Statement; a decode_ function takes
// the words of the opcode that it understands and emits steps. A word left over makes it unsupported.
#pragma once

#include "runtime/cpu/decode/decode.h"
#include "runtime/cpu/operations/operations.h"

enum { MAX_WORDS = 16, MAX_ARGUMENTS = 8, MAX_ITEMS = 32 };

typedef struct Argument Argument;
struct Argument {
    const char *word; // a name or a number; empty for a list
    char bracket;     // that opens a list: an address, a vector or the parameters of a call
    bool inverted, negative;
    u64 offset; // it wraps if negative
    Argument *first, *next;
    Argument *second; // after a "|"
};

typedef struct {
    const char *opcode;
    char *words[MAX_WORDS]; // of the opcode, less those taken so far
    int word_count;
    Argument *arguments[MAX_ARGUMENTS];
    int argument_count;
    Operand guard;
    bool inverted;
    bool failed;
    bool is_fused;      // a sum that has taken in a product
    u32 first_register; // those from here on hold its intermediate values
} Statement;

typedef struct {
    PtxVariable variable; // with no type for a label
    u32 place;            // a first register's number, an offset in its space, or a label's step
    GPtrArray *targets;   // of a .branchtargets label
} Symbol;

typedef struct Scope Scope;
struct Scope {
    Scope *outer;
    GHashTable *symbols;
    u32 local_start;
};

// A multiplication that a later sum may absorb.
typedef struct {
    const PtxType *type; // NULL for none
    Operand a, b;
    u32 number, labels_passed;
} Product;

typedef struct {
    u32 reads, fusing_reads;
    bool kept_apart;
} ProductUses;

// What is known of its value is forgotten when it is assigned, and cannot be used past a label.
typedef struct {
    bool wide;
    Product product;
    Operand low_half;
    u32 low_half_labels_passed;
} Register;

typedef struct {
    u32 step;
    const Scope *scope;
    const char *label;
} Jump;

// A result that still has to be moved from the row that a step writes to the register that PTX names.
typedef struct {
    const Argument *argument;
    Operand value;
    const PtxType *type;
} Assignment;

typedef struct {
    // For the whole program.
    const DeviceModule *module;
    Program *program;
    GByteArray *constants;
    GHashTable *constant_at[2]; // by width: value to Operand
    GHashTable *shared_at;      // name to address
    Operand dynamic_shared;     // a constant that is filled in last
    u32 shared_end, dynamic_align;
    u32 instruction_count;
    GQueue undecoded; // of Function

    // For the function in hand.
    Function *function;
    Scanner scanner;
    Scope *scope;
    GPtrArray *scopes, *scratch;
    GArray *registers, *jumps, *assignments;
    GHashTable *user_line_of; // a place in a header to the user's line that it was inlined at
    GArray *product_uses;
    u32 local_end, labels_passed, product_count;
    Operand carry;
    int line;
    bool in_library;
    GHashTable *origins; // a register's name to the index of its local variable, plus one
    u32 local_gap;

    Statement statement;
} Decoder;

#define FRAME_BASE ((Operand)BANK_COUNT) // register 1: where the function's local memory starts

// decode.c
Function *reach_function(Decoder *decoder, const PtxFunction *source);
// Places a variable at `end`, and moves that on.
Extent append_extent(u32 *end, const PtxVariable *variable, u32 least_align);
u32 shared_address(Decoder *decoder, const PtxVariable *variable);
void *program_keep(Decoder *decoder, size_t bytes);

// body.c
void decode_body(Decoder *decoder);
const Symbol *find_symbol(const Scope *scope, const char *name, u32 *index);

// statement.c
void read_statement(Decoder *decoder, char *first_token);
// Marks the statement as unsupported. Returns NO_OPERAND, so that decoding can run on to its end.
Operand refuse(Decoder *decoder);
// The same, for a register or a function that is to be blamed instead of the opcode.
Operand refuse_name(Decoder *decoder, const char *name);
bool take_word(Decoder *decoder, const char *word);
// The index of the one that it has among words parted by spaces, or -1.
int take_one_of(Decoder *decoder, const char *choices);
// The last type among the words. Refuses if there is none, and then gives b32.
const PtxType *take_type(Decoder *decoder);
Space take_space(Decoder *decoder);
// Takes all that are left, joined by underscores.
const char *take_rest(Decoder *decoder);
// Refuses if there is none, and then gives an empty one.
const Argument *argument_at(Decoder *decoder, int index);
// The items of a list, or else the argument itself. Returns how many.
int items_of(Decoder *decoder, const Argument *argument, const Argument *items[MAX_ITEMS]);

// emit.c
Register *register_of(Decoder *decoder, Operand operand);
Operand new_register(Decoder *decoder, bool wide);
Operand new_constant(Decoder *decoder, const Row *row, bool wide);
Operand constant(Decoder *decoder, u64 value, bool wide);
// Under the statement's guard. The pointer lasts until the next step is emitted.
Step *emit_step(Decoder *decoder, StepKind kind, const Operand *results, int result_count,
                const Operand *sources, int source_count);
Step *last_step(Decoder *decoder);
// With the b type for a type that has no operation of its own. NULL if there is neither.
const Operation *find_operation(const char *name, const PtxType *type);
// Computes into a new register, whatever the guard. Refuses a NULL operation.
Operand emit_operation(Decoder *decoder, const Operation *operation, const Operand sources[MAX_SOURCES]);
#define COMPUTE(decoder, name, ...) \
    emit_operation(decoder, operation_named(name), (Operand[MAX_SOURCES]){__VA_ARGS__})
#define COMPUTE_AS(decoder, name, type, ...) \
    emit_operation(decoder, find_operation(name, type), (Operand[MAX_SOURCES]){__VA_ARGS__})
// The low bits of a narrow row, extended over it as the type's sign says.
Operand extend_to_32(Decoder *decoder, Operand value, const PtxType *type);
Operand extend_to_64(Decoder *decoder, Operand value, const PtxType *type);
// Moves a value, which is not used afterwards, into a register under the guard.
void emit_move(Decoder *decoder, Operand to, Operand value);

// operands.c
// In a row of the type's width. Bits above a type of 8 or 16 are undefined.
Operand read_operand(Decoder *decoder, const Argument *argument, const PtxType *type);
Operand read_argument(Decoder *decoder, int index, const char *type);
// Gives the register, or NO_OPERAND for "_".
Operand assign(Decoder *decoder, const Argument *argument, Operand value, const PtxType *type);
// Where a step that has effects should put a result for that argument.
Operand result_for(Decoder *decoder, const Argument *argument, const PtxType *type);
// Fills in the offset and settles the space, which must be the instruction's at first. Gives the base.
Operand read_address(Decoder *decoder, const Argument *address, Access *access);
// NO_OPERAND if the name is not a special register.
Operand special_register(Decoder *decoder, const char *name, bool *wide);
Operand launch_row(u32 index);

// fusion.c
Product offer_product(Decoder *decoder, const PtxType *type, const Operand factors[2]);
Product negate_product(Decoder *decoder, const PtxType *type, Operand operand);
// Turns the two sources of a sum into the three of an fma, if one of them is a product.
bool fuse_product(Decoder *decoder, const PtxType *type, bool subtracts, Operand sources[3]);
void note_read(Decoder *decoder, Operand operand);
bool fused_too_much(Decoder *decoder);

// origins.c
void space_local_arrays(Decoder *decoder, PtxVariable *depot, u32 place);
void note_origin(Decoder *decoder);
void note_array(Decoder *decoder, const Argument *address, Step *step);
void finish_origins(Decoder *decoder);
void mark_copies(Function *function, u32 register_count);

// tally.c
void tally_statement(Decoder *decoder, u32 first_step);
void tally_choose_leaders(Function *function);

// memory.c
Step *emit_access(Decoder *decoder, Effect *effect, Access access, const Operand *results, int result_count,
                  const Operand *sources, int source_count);

// control.c
void emit_warp_barrier(Decoder *decoder, Operand members);

// One for each family of instructions. The first word of the opcode is still there to take.
typedef void DecodeInstruction(Decoder *decoder);
DecodeInstruction decode_arithmetic, decode_compare, decode_select_by_sign, decode_move, decode_convert;
DecodeInstruction decode_load, decode_store, decode_atomic, decode_fence, decode_address_conversion,
    decode_space_test, decode_async_copy, decode_hint;
DecodeInstruction decode_mbarrier, decode_arrival_of_copies, decode_bulk_copy, decode_election;
DecodeInstruction decode_texture, decode_matrix, decode_matrix_rows;
DecodeInstruction decode_branch, decode_call, decode_leave, decode_barrier, decode_shuffle, decode_vote,
    decode_match, decode_reduction, decode_active_mask, decode_sleep;

// Floats of any format, for arithmetic and conversions alike.
typedef struct {
    int rounding; // a Rounding, or -1 if the instruction names none
    bool flushes, saturates, relu;
} FloatMode;
FloatMode take_float_mode(Decoder *decoder, const PtxType *type);
Operand rounded(Decoder *decoder, Operand just_computed, int rounding);
Operand flush(Decoder *decoder, Operand value, const PtxType *type);
Operand convert_float(Decoder *decoder, Operand value, const PtxType *to, const PtxType *from, int rounding);
// Saturates or rectifies an f32 or f64 as the mode says.
Operand limit_float(Decoder *decoder, Operand value, const PtxType *type, FloatMode mode);

// Passes over a decoded function.
bool *find_block_starts(const Function *function); // one for each step
void order_blocks(Function *function);
void simplify(Function *function, u32 register_count);
void place_registers(Function *function, const GArray *registers);

#define TYPE(name) ptx_type_named(#name)
#define IS_ANY_OF(name, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, name)

static inline bool is_wide(const PtxType *type)
{
    return type->bits == 64;
}

static inline bool is_float(const PtxType *type)
{
    return type->kind == 'f' || type->kind == 'h';
}

static inline bool is_register(Operand operand)
{
    return operand != NO_OPERAND && operand % BANK_COUNT == BANK_REGISTER;
}

static inline Step *step_at(const Function *function, u32 index)
{
    return &g_array_index(function->steps, Step, index);
}
