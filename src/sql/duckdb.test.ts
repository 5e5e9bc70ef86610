import { startDuckdb } from '../../test/support/engines/duckdb.ts';
import { rounds } from '../../test/support/thorough.ts';
import { engineSuite } from './engine.suite.ts';

engineSuite('duckdb', startDuckdb, { runs: rounds(100) });
