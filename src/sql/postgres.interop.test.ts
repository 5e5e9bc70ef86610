import { startPostgres } from '../../test/support/engines/postgres.ts';
import { engineSuite } from './engine.suite.ts';

engineSuite('postgres', startPostgres);
