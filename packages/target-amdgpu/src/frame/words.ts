// Physical registers as runs of 32-bit words.
import type { Reg } from '@gisel/core';
import { AGPRS, SGPRS, VGPRS, registers } from '../registers.js';

/** Lowest first. Half a register counts as the whole. */
export const wordsOf = (reg: Reg): readonly Reg[] => registers.units(reg);

export const isSgprWord = (word: Reg): boolean => word >= SGPRS.base && word < SGPRS.base + SGPRS.count;
export const isVgprWord = (word: Reg): boolean => word >= VGPRS.base && word < VGPRS.base + VGPRS.count;
export const isAgprWord = (word: Reg): boolean => word >= AGPRS.base && word < AGPRS.base + AGPRS.count;
export const isVectorWord = (word: Reg): boolean => isVgprWord(word) || isAgprWord(word);
