// bank_conflicts: threads that share a bank take turns.
// Word w of shared memory is in bank w % 32. Each thread here sums
// a row of its own. With rows of 32 words, all start in one bank;
// with 33, in 32 banks. Alt+W draws them, ^T times them. Try 34.
//@ let blocks = on_gpu ? 32 * sm_count : 8
//@ let rounds = on_gpu ? 100 : 4
//@ buffer int sums[blocks * 32]
//@ launch sum_rows<32><<<blocks, 32>>>(sums, rounds)
//@ expect sums == rounds * 32 * (i % 32)
//@ launch sum_rows<33><<<blocks, 32>>>(sums, rounds)
//@ expect sums == rounds * 32 * (i % 32)
template <int WIDTH> __global__ void sum_rows(int *sums, int rounds)
{
    // volatile, so that each read really goes to shared memory
    __shared__ volatile int table[32][WIDTH];
    int t = threadIdx.x, sum = 0;
    for (int k = 0; k < 32; k++)
        table[t][k] = t;
    for (int round = 0; round < rounds; round++)
        for (int k = 0; k < 32; k++)
            sum += table[t][k];
    sums[blockIdx.x * 32 + t] = sum;
}
