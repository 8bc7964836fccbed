# Usage: perl write_countries.pl FILE FIELD NETWORK=CODE...
# FIELD is country (as MaxMind has it), country_code (as IPinfo has it), or any other name.
use strict;
use warnings;
use MaxMind::DB::Writer::Tree;

my ($file, $field, @networks) = @ARGV;
my $tree = MaxMind::DB::Writer::Tree->new(
    ip_version => 6, record_size => 24, database_type => 'Test', languages => ['en'],
    description => { en => 'Test' }, remove_reserved_networks => 0,
    map_key_type_callback => sub { $_[0] eq 'country' ? 'map' : 'utf8_string' });
for (@networks) {
    my ($network, $code) = split /=/;
    $tree->insert_network($network, { $field => $field eq 'country' ? { iso_code => $code } : $code });
}
open my $out, '>:raw', $file or die "$file: $!";
$tree->write_tree($out);
