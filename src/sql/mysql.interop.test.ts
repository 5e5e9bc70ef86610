import { startMysql } from '../../test/support/engines/mysql.ts';
import { engineSuite } from './engine.suite.ts';

engineSuite('mysql', startMysql);
