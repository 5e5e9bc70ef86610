import { startSqlite } from '../../test/support/engines/sqlite.ts';
import { engineSuite } from './engine.suite.ts';

engineSuite('sqlite', startSqlite);
