"""The tests of commands and routes once more, on PostgreSQL."""

# flake8: noqa: F401, F403, F405

from test_export import *
from test_id_schemes import *
from test_import_runs import *
from test_links import *
from test_server_access import *
from test_server_api import *
from test_server_redirects import *
from test_yourls import *

from on_postgres import *
