// The product of the tensor cores. Sums are taken in doubles and rounded once; the hardware keeps fewer bits.
#include "runtime/cpu/execute/state.h"
#include "runtime/cpu/fragment.h"
#include "runtime/cpu/operations/formats.h"

typedef f64 Matrix[FRAGMENT_SIDE][FRAGMENT_SIDE];

ALWAYS_INLINE void assemble(const Warp *warp, const Step *step, int first, int count, bool of_b,
                            Matrix matrix)
{
    for (int element = 0; element < count; element++) {
        const Row *row = source_row(warp, step, first + element);
        PRAGMA(GCC unroll 32) for (u32 lane = 0; lane < WARP_SIZE; lane++)
        {
            Cell cell = fragment_cell(of_b, lane, element);
            matrix[cell.row][cell.column] = f32_of(row->narrow[lane]);
        }
    }
}

VECTORISED(bool, product, (Warp * warp, const Step *step), (warp, step))
{
    if (warp->active != ALL_LANES)
        return report_incident(warp, step, first_lane(warp->active),
                               (Incident){.kind = INCIDENT_DEADLOCK, .detail = "matrix operation"});
    int of_a = step->mode, of_c = step->result_count, of_b = step->source_count - of_a - of_c;
    Matrix a = {}, b = {}, sum = {};
    assemble(warp, step, 0, of_a, false, a);
    assemble(warp, step, of_a, of_b, true, b);
    assemble(warp, step, of_a + of_b, of_c, false, sum);
    for (int row = 0; row < FRAGMENT_SIDE; row++)
        for (int k = 0; k < FRAGMENT_SIDE; k++)
            PRAGMA(omp simd)
    for (int column = 0; column < FRAGMENT_SIDE; column++)
        sum[row][column] += a[row][k] * b[k][column];
    for (int element = 0; element < of_c; element++) {
        Row *row = result_row(warp, step, element);
        for (u32 lane = 0; lane < WARP_SIZE; lane++) {
            Cell cell = fragment_cell(false, lane, element);
            row->narrow[lane] = bits_of_f32(canonical_f32((f32)sum[cell.row][cell.column]));
        }
    }
    return true;
}
Effect *const effect_matrix_product[VECTOR_LEVELS] = VARIANTS(product);
