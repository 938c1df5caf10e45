// Puts a function's basic blocks in the order that makes lanes meet again. The executor always runs the lanes
// that are furthest behind, so a block must follow all that lead to it, and the whole of a loop must come
// before its exits. That is a weak topological order, found here by Bourdoncle's method.
#include "runtime/cpu/decode/decoder.h"

enum { NO_BLOCK = -1, UNVISITED = 0, PLACED = INT_MAX };

typedef struct {
    u32 first, end;     // its steps, less a closing branch
    const Step *branch; // if it closes with one that has a guard
    int taken, next;
    int number; // in the depth-first search
    u32 new_first;
} BasicBlock;

typedef struct {
    const Function *function;
    BasicBlock *blocks;
    int block_count, visits;
    GArray *stack, *reversed;
} Graph;

static bool leaves(const Step *step)
{
    return (step->kind == STEP_RETURN || step->kind == STEP_EXIT) && !step->guard;
}

bool *find_block_starts(const Function *function)
{
    bool *starts = g_new0(bool, function->steps->len + 1);
    starts[0] = true;
    for (u32 i = 0; i < function->steps->len; i++) {
        const Step *step = step_at(function, i);
        if (step->kind == STEP_BRANCH)
            starts[step->target] = true;
        starts[i + 1] |= step->kind == STEP_BRANCH || leaves(step);
    }
    return starts;
}

static void find_blocks(Graph *graph)
{
    u32 count = graph->function->steps->len;
    g_autofree bool *starts = find_block_starts(graph->function);
    g_autofree int *block_of = g_new0(int, count);
    graph->blocks = g_new0(BasicBlock, count);
    for (u32 i = 0; i < count; i++) {
        if (starts[i])
            graph->blocks[graph->block_count++].first = i;
        block_of[i] = graph->block_count - 1;
        graph->blocks[block_of[i]].end = i + 1;
    }
    for (int i = 0; i < graph->block_count; i++) {
        BasicBlock *block = &graph->blocks[i];
        const Step *last = step_at(graph->function, block->end - 1);
        block->taken = NO_BLOCK;
        block->next = leaves(last) ? NO_BLOCK : i + 1;
        if (last->kind != STEP_BRANCH)
            continue;
        block->end--;
        block->branch = last->guard ? last : NULL;
        *(last->guard ? &block->taken : &block->next) = block_of[last->target];
    }
}

static int past_empty_blocks(const Graph *graph, int index)
{
    for (int hops = 0; index != NO_BLOCK && hops < graph->block_count; hops++) {
        const BasicBlock *block = &graph->blocks[index];
        if (block->first != block->end || block->branch)
            break;
        index = block->next;
    }
    return index;
}

static int visit(Graph *graph, int index);

// Gives the earliest block on the search's path that the successors lead back to.
static int visit_successors(Graph *graph, const BasicBlock *block)
{
    int head = PLACED, successors[] = {block->taken, block->next};
    for (int i = 0; i < 2; i++) {
        if (successors[i] == NO_BLOCK)
            continue;
        int number = graph->blocks[successors[i]].number;
        int reached = number == UNVISITED ? visit(graph, successors[i]) : number;
        head = MIN(head, reached);
    }
    return head;
}

static int visit(Graph *graph, int index)
{
    BasicBlock *block = &graph->blocks[index];
    guint depth = graph->stack->len;
    g_array_append_val(graph->stack, index);
    int number = block->number = ++graph->visits;
    int head = visit_successors(graph, block);
    if (head < number)
        return head;
    // It heads a loop, or is in none. The rest of its loop is searched again without it.
    for (guint i = depth; i < graph->stack->len; i++)
        graph->blocks[g_array_index(graph->stack, int, i)].number = UNVISITED;
    g_array_set_size(graph->stack, depth);
    block->number = PLACED;
    visit_successors(graph, block);
    g_array_append_val(graph->reversed, index);
    return PLACED;
}

// Targets are blocks for now. Lanes that would only go on to exit do so at once, and need not be waited for.
static void append_branch(const Graph *graph, GArray *steps, Step branch, int target)
{
    const BasicBlock *block = &graph->blocks[target];
    const Step *first = step_at(graph->function, block->first);
    branch.kind =
        block->first != block->end && first->kind == STEP_EXIT && !first->guard ? STEP_EXIT : STEP_BRANCH;
    branch.is_return = branch.kind == STEP_EXIT && first->is_return;
    branch.target = target;
    g_array_append_val(steps, branch);
}

static void append_block(const Graph *graph, GArray *steps, BasicBlock *block, int following)
{
    block->new_first = steps->len;
    g_array_append_vals(steps, step_at(graph->function, block->first), block->end - block->first);
    int next = block->next;
    if (block->branch) {
        Step branch = *block->branch;
        bool turned = block->taken == following;
        branch.inverted ^= turned;
        append_branch(graph, steps, branch, turned ? next : block->taken);
        next = turned ? following : next;
    }
    int line = steps->len ? g_array_index(steps, Step, steps->len - 1).line : 0;
    if (next != NO_BLOCK && next != following)
        append_branch(graph, steps, (Step){.line = line}, next);
}

void order_blocks(Function *function)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) reversed = g_array_new(FALSE, FALSE, sizeof(int));
    Graph graph = {.function = function, .stack = stack, .reversed = reversed};
    find_blocks(&graph);
    for (int i = 0; i < graph.block_count; i++) {
        graph.blocks[i].taken = past_empty_blocks(&graph, graph.blocks[i].taken);
        graph.blocks[i].next = past_empty_blocks(&graph, graph.blocks[i].next);
    }
    visit(&graph, 0);

    GArray *steps = g_array_sized_new(FALSE, TRUE, sizeof(Step), function->steps->len);
    for (guint i = reversed->len; i-- > 0;)
        append_block(&graph, steps, &graph.blocks[g_array_index(reversed, int, i)],
                     i ? g_array_index(reversed, int, i - 1) : NO_BLOCK);
    g_array_unref(function->steps);
    function->steps = steps;
    for (u32 i = 0; i < steps->len; i++)
        if (step_at(function, i)->kind == STEP_BRANCH)
            step_at(function, i)->target = graph.blocks[step_at(function, i)->target].new_first;
    g_free(graph.blocks);
}
