import { defineKernel, type MatmulKernel } from '@diarist/core';
import { wasm } from './generated/wasm.js';

type Procedure = (...addressesAndSizes: number[]) => number;

/** The functions in `assembly/`, which describes their arguments. */
export const { create: createWorkspace, borrow: borrowWorkspace } = defineKernel<
  MatmulKernel & Record<'toFloats' | 'mixDown' | 'energy' | 'scanRttm' | 'groupRows', Procedure>
>(wasm);
