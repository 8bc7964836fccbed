"""The tests of commands and routes once more, on PostgreSQL."""

# flake8: noqa: F401, F403, F405, F821

import pytest

from test_accounts import *
from test_domains import *
from test_export import *
from test_export_moment import *
from test_history import *
from test_id_schemes import *
from test_import_campaign import *
from test_import_runs import *
from test_keys import *
from test_links import *
from test_misleading_commands import *
from test_many_links import *
from test_prune import *
from test_qr import test_the_api_serves_codes_to_the_owner
from test_reports import *
from test_rewrite import test_only_urls_change_and_a_second_run_changes_nothing
from test_rules import *
from test_search import *
from test_server_access import test_no_secret_is_stored_or_logged, test_user_and_token_commands
from test_server_api import *
from test_server_redirects import *
from test_server_routes_by_caller import test_each_route_as_each_caller
from test_sharing import *
from test_shlink import *
from test_server_transfer import test_a_members_rows_obey_the_rules_of_create
from test_server_transfer import test_more_than_a_request_can_hold_goes_both_ways
from test_yourls import *

from on_postgres import *
from on_postgres import serve_as_admin

IN_LOCAL_MODE = [globals().pop(name) for name in (
    "test_a_restarted_server_leaves_a_gap", "test_no_scheme_repeats_across_processes_and_kills",
    "test_a_killed_import_is_repeated_beside_a_running_server")]

# These call a server without a token from another program, or have no network.
del test_the_readme_flow_with_curl, test_routes_answer_with_and_without_the_base_path
del test_a_host_with_only_loopback_issues_sharded_ids
# These read SQLite's file.
del test_erasing_leaves_the_name_nowhere
del test_lookups_in_quick_succession_see_each_commit_and_hold_up_no_checkpoint


@pytest.mark.parametrize("test", IN_LOCAL_MODE)
def test_with_a_token_in_place_of_local_mode(shorty, test):
    shorty.serve = lambda *args: serve_as_admin(shorty, *args)
    test(shorty)
