import { defineKernel, type MatmulKernel } from '@diarist/core';
import { wasm } from './generated/wasm.js';

type Procedure = (...addressesAndSizes: number[]) => number;

/** The functions in `assembly/`, which describes their arguments. */
export const { borrow: borrowWorkspace } = defineKernel<
  MatmulKernel & Record<'topOfRows' | 'fartherFirst' | 'packKeys' | 'jaccard' | 'viterbi' | 'posteriors', Procedure>
>(wasm);
