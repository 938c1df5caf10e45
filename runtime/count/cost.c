#include "runtime/count/cost.h"

static int64_t sectors_to_hold(int64_t bytes)
{
    return (bytes + SECTOR_BYTES - 1) / SECTOR_BYTES;
}

// Whether lanes at one address are served one after the other.
static bool takes_turns(const MemoryRequest *request)
{
    return (request->kind == GLOBAL_ATOMICS || request->kind == SHARED_ATOMICS) && !request->is_combined;
}

// Lanes mostly come in order already, which is the best case of an insertion sort.
static int sort_addresses(const MemoryRequest *request, uint64_t sorted[WARP_SIZE])
{
    int count = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        if (!lanes_have(request->lanes, lane))
            continue;
        int at = count++;
        for (; at && sorted[at - 1] > request->addresses[lane]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = request->addresses[lane];
    }
    return count;
}

typedef struct {
    int addresses, sectors; // distinct ones
    int turns;              // over all sectors, how many lanes want each one's most wanted address
} Reach;

static Reach reach_of(const MemoryRequest *request)
{
    uint64_t sorted[WARP_SIZE];
    Reach reach = {};
    for (int i = 0, count = sort_addresses(request, sorted), alike = 0, most = 0; i < count; i++) {
        if (!i || sorted[i] / SECTOR_BYTES != sorted[i - 1] / SECTOR_BYTES) {
            reach.sectors++;
            most = 0;
        }
        alike = i && sorted[i] == sorted[i - 1] ? alike + 1 : 1;
        reach.addresses += alike == 1;
        reach.turns += alike > most;
        most = MAX(most, alike);
    }
    return reach;
}

static Traffic cost_of(const MemoryRequest *request, int64_t transactions, int64_t fewest)
{
    return (Traffic){1, (int64_t)lanes_count(request->lanes) * request->bytes, transactions, fewest};
}

// The same word of all 32 lanes' local memory lies side by side.
static Traffic local_cost(const MemoryRequest *request)
{
    uint64_t interleaved[WARP_SIZE];
    for (int lane = 0; lane < WARP_SIZE; lane++)
        interleaved[lane] = (request->addresses[lane] / BANK_BYTES * WARP_SIZE + lane) * BANK_BYTES;
    int64_t words = MAX(request->bytes / BANK_BYTES, 1);
    Reach reach =
        reach_of(&(MemoryRequest){request->kind, request->lanes, BANK_BYTES, .addresses = interleaved});
    return cost_of(request, words * reach.sectors,
                   words * sectors_to_hold((int64_t)reach.addresses * BANK_BYTES));
}

static bool partners_agree(const MemoryRequest *request, int distance)
{
    for (int lane = 0; lane < WARP_SIZE; lane++)
        if (lanes_have(request->lanes, lane) && lanes_have(request->lanes, lane ^ distance) &&
            request->addresses[lane] != request->addresses[lane ^ distance])
            return false;
    return true;
}

// A pass moves 128 bytes, so wide accesses go by halves or quarters of the warp, and only lanes of one part
// can conflict. A load takes parts twice as large if its lanes read in pairs, one or two lanes apart.
static int lanes_in_a_part(const MemoryRequest *request, int words)
{
    bool paired = words > 1 && request->kind == SHARED_LOADS &&
                  (partners_agree(request, 1) || partners_agree(request, 2));
    return WARP_SIZE / words * (paired ? 2 : 1);
}

// Lanes that want the same word share a pass, but for atomics. Returns the number of passes.
static int serve_part(const MemoryRequest *request, uint32_t part, int words, int first_pass,
                      uint8_t *pass_of)
{
    int passes = 0, shift = __builtin_ctz(words * BANK_BYTES);
    uint8_t queued[SHARED_BANKS] = {};
    uint32_t queues[SHARED_BANKS][WARP_SIZE];
    for (; part; part &= part - 1) {
        int lane = __builtin_ctz(part);
        uint32_t unit = request->addresses[lane] >> shift, bank = unit * words % SHARED_BANKS;
        int place = takes_turns(request) ? queued[bank] : 0;
        while (place < queued[bank] && queues[bank][place] != unit)
            place++;
        if (place == queued[bank])
            queues[bank][queued[bank]++] = unit;
        pass_of[lane] = first_pass + place;
        passes = MAX(passes, place + 1);
    }
    return passes;
}

Traffic request_passes(const MemoryRequest *request, uint8_t pass_of[WARP_SIZE])
{
    int words = MAX((int)request->bytes / BANK_BYTES, 1), size = lanes_in_a_part(request, words);
    int passes = 0, parts = 0;
    for (int first = 0; first < WARP_SIZE; first += size) {
        uint32_t part = request->lanes & UINT32_MAX >> (WARP_SIZE - size) << first;
        parts += part != 0;
        passes += serve_part(request, part, words, passes, pass_of);
    }
    return cost_of(request, passes, parts);
}

Traffic request_cost(const MemoryRequest *request)
{
    if (traffic_is_shared(request->kind))
        return request_passes(request, (uint8_t[WARP_SIZE]){0});
    if (request->kind == LOCAL_LOADS || request->kind == LOCAL_STORES)
        return local_cost(request);
    Reach reach = reach_of(request);
    if (request->kind == CONSTANT_LOADS)
        return cost_of(request, reach.addresses, 1);
    return cost_of(request, takes_turns(request) ? reach.turns : reach.sectors,
                   sectors_to_hold((int64_t)reach.addresses * request->bytes));
}
