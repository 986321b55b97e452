// The few rows of Advanced SIMD that scalar code needs. With these, a compile without vectors never reads the rest.
import type { Table } from './row.js';

export const vectorTable: Table = (define) => {
  define('MOVv16b', 'mov {Vd}.16b, {Vn}.16b', '01001110101 Rn 000111 Rn Rd');
  define('BIFv8b', 'bif {+Ud}.8b, {Un}.8b, {Um}.8b', '00101110111 Rm 000111 Rn Rd');
  define('CNTv8b', 'cnt {Ud}.8b, {Un}.8b', '0000111000100000010110 Rn Rd');
  define('UADDLVv8br', 'uaddlv {Hd}, {Un}.8b', '0010111000110000001110 Rn Rd');
  define('FMOVXHigh', 'fmov {Xd}, {Vn}.d[1]', '1001111010101110000000 Rn Rd');
  define('FMOVHighX', 'fmov {+Vd}.d[1], {Xn}', '1001111010101111000000 Rn Rd');
};
