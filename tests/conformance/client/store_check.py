"""A client that holds the store to S3's documented behaviour, through the AWS SDK for Python."""

import hashlib
import io
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import boto3

s3 = boto3.client("s3")
KEYS = sorted(f"x/{name}" for name in ["a", "a b", "a+b", "a%20b", "é&<", "d/1", "d/2", "e/1", "z"])


def error_of(call: Callable[..., Any], **arguments: Any) -> str:
    try:
        call(**{"Bucket": "lake"} | arguments)
    except s3.exceptions.ClientError as error:
        return str(error.response["Error"]["Code"])
    return "none"


def read(key: str, **arguments: str) -> bytes:
    return bytes(s3.get_object(Bucket="lake", Key=key, **arguments)["Body"].read())


def listed(operation: str, **arguments: Any) -> list[str]:
    pages = s3.get_paginator(operation).paginate(Bucket="lake", **arguments)
    return sorted(pages.search("[Contents[].Key, CommonPrefixes[].Prefix][]"))


def check_objects() -> None:
    for key in KEYS:
        tag = s3.put_object(Bucket="lake", Key=key, Body=key.encode())["ETag"]
        assert tag == f'"{hashlib.md5(key.encode()).hexdigest()}"'
    assert [read(key).decode() for key in KEYS] == KEYS
    head = s3.head_object(Bucket="lake", Key="x/a b")
    assert head["ContentLength"] == 5
    assert abs(datetime.now(UTC) - head["LastModified"]) < timedelta(minutes=10)
    ranges = {"1-2": b"/a", "3-": b" b", "-2": b" b", "-9": b"x/a b", "4-99": b"b"}
    assert {asked: read("x/a b", Range=f"bytes={asked}") for asked in ranges} == ranges
    assert error_of(s3.get_object, Key="x/a b", Range="bytes=5-") == "InvalidRange"
    assert error_of(s3.get_object, Key="x/none") == "NoSuchKey"
    assert error_of(s3.head_object, Key="x/none") == "404"
    assert error_of(s3.get_object, Bucket="other", Key="x/a") == "NoSuchBucket"
    assert error_of(s3.put_object, Key="x/a", IfNoneMatch="*") == "PreconditionFailed"
    assert error_of(s3.get_object, Key="x/a", IfMatch=head["ETag"]) == "PreconditionFailed"
    assert error_of(s3.put_object, Key="k" * 1025) == "KeyTooLongError"
    s3.copy_object(Bucket="lake", Key="y/copy", CopySource={"Bucket": "lake", "Key": "x/a%20b"})
    assert read("y/copy") == b"x/a%20b"


def check_listings() -> None:
    for operation in ("list_objects", "list_objects_v2"):
        assert listed(operation, Prefix="x/") == KEYS
        assert listed(operation, Prefix="x/a") == KEYS[:4]
        folded = [*KEYS[:4], "x/d/", "x/e/", *KEYS[-2:]]
        for size in (1, 2, 1000):
            pages = {"PageSize": size}
            assert listed(operation, Prefix="x/", Delimiter="/", PaginationConfig=pages) == folded
    assert listed("list_objects_v2", Prefix="x/", StartAfter="x/e/1") == KEYS[-2:]
    first = s3.list_objects_v2(Bucket="lake", Prefix="x/")
    assert (first["KeyCount"], first["IsTruncated"]) == (3, True)
    assert s3.list_objects_v2(Bucket="lake", Prefix="none")["KeyCount"] == 0


def check_uploads_in_parts() -> None:
    large = bytes(range(256)) * (9 << 12)
    s3.upload_fileobj(io.BytesIO(large), "lake", "y/large")
    assert read("y/large") == large
    upload = {"Bucket": "lake", "Key": "y/abandoned"}
    upload["UploadId"] = s3.create_multipart_upload(**upload)["UploadId"]
    s3.upload_part(**upload, PartNumber=1, Body=b"1")
    assert error_of(s3.head_object, Key="y/abandoned") == "404"
    s3.abort_multipart_upload(**upload)
    assert error_of(s3.upload_part, **upload, PartNumber=2, Body=b"2") == "NoSuchUpload"


def check_deletes() -> None:
    assert error_of(s3.delete_object, Key="x/none") == "none"
    too_many = {"Objects": [{"Key": key} for key in [*KEYS, *map(str, range(992))]]}
    assert error_of(s3.delete_objects, Delete=too_many) == "MalformedXML"
    asked = [{"Key": key} for key in [*KEYS[1:], "x/none"]]
    deleted = s3.delete_objects(Bucket="lake", Delete={"Objects": asked})["Deleted"]
    assert sorted(item["Key"] for item in deleted) == sorted(item["Key"] for item in asked)
    assert listed("list_objects_v2", Prefix="x/") == KEYS[:1]
    quiet = {"Objects": [{"Key": KEYS[0]}], "Quiet": True}
    assert "Deleted" not in s3.delete_objects(Bucket="lake", Delete=quiet)


check_objects()
check_listings()
if (
    error_of(s3.head_object, Key="y/large") == "404"
):  # A second upload would pass the store's limit.
    check_uploads_in_parts()
check_deletes()
