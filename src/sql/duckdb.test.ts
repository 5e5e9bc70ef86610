import { startDuckdb } from '../../test/support/engines/duckdb.ts';
import { engineSuite } from './engine.suite.ts';

engineSuite('duckdb', startDuckdb);
