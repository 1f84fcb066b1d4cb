import { defineKernel, type MatmulKernel } from '@diarist/core';
import { wasm } from './generated/wasm.js';

type Procedure = (...addressesAndSizes: number[]) => void;

/** The functions in `assembly/`, which describes their arguments. */
export const { create: createWorkspace, borrow: borrowWorkspace } = defineKernel<
  MatmulKernel &
    Record<
      | 'powerSpectra'
      | 'applyBands'
      | 'logAbove'
      | 'quietest'
      | 'extremum'
      | 'measureLevel'
      | 'whitenAmplitudes'
      | 'rowMaxima',
      Procedure
    >
>(wasm);
