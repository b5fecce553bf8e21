"""Sums of a matrix's rows, written as LLVM vectors so that the sum stays in registers.

The same loops in numba go through memory for every row, and take about twice as long.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic


def _mix_rows(_typing: Any, out: Any, rows: Any, picks: Any, how_many: Any, scales: Any) -> Any:
    width = rows.shape[1]
    vector = ir.VectorType(ir.FloatType(), width)
    zeros = ir.Constant(vector, None)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def data(index: int) -> Any:
            array = context.make_array(signature.args[index])
            return array(context, builder, arguments[index]).data

        matrix = builder.bitcast(data(1), vector.as_pointer())
        total = cgutils.alloca_once_value(builder, zeros)  # type: ignore[no-untyped-call]
        with cgutils.for_range(builder, arguments[3]) as loop:
            pick = builder.load(builder.gep(data(2), [loop.index]))
            row = builder.load(builder.gep(matrix, [pick]), align=4)
            if scales != numba.types.none:
                scale = builder.load(builder.gep(data(4), [pick]))
                lane = builder.insert_element(zeros, scale, ir.IntType(32)(0))
                everywhere = ir.Constant(ir.VectorType(ir.IntType(32), width), None)
                row = builder.fmul(row, builder.shuffle_vector(lane, zeros, everywhere))
            builder.store(builder.fadd(builder.load(total), row), total)
        builder.store(builder.load(total), builder.bitcast(data(0), vector.as_pointer()), align=4)

    return numba.void(out, rows, picks, numba.int64, scales), emit


#: mix_rows(out, rows, picks, n, scales): out = the sum of rows[p] * scales[p] over picks[:n].
#: `rows` is a float32 field of a record, and `scales` may be None.
mix_rows: Any = intrinsic(_mix_rows)
