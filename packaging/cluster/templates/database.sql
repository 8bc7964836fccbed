-- Run once on the primary, as postgres. shorty makes its own tables.
CREATE ROLE shorty LOGIN PASSWORD '${database_password}';
CREATE DATABASE shorty OWNER shorty ENCODING 'UTF8';
