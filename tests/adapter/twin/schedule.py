from clocks import HOUR, instant

OPT_IN = "maintenance.optimizer.ofd.enabled"
SUCCESS_WAIT = 24 * HOUR
FAILURE_WAIT = 1 * HOUR
TIMEOUT = 6 * HOUR
BREAKER_WAIT = 24 * HOUR
STRIKES = 5


def is_finished(operation, history):
    if operation["status"] == "CANCELED":
        return True
    for result in history:
        if operation.get("id") and result.get("id"):
            if result["id"] == operation["id"]:
                return True
        elif instant(result["at"]) >= instant(operation["created_at"]):
            return True
    return False


def claimed_at(operation):
    return instant(operation.get("scheduled_at") or operation["created_at"])


def is_dead(operation, now):
    claimed = operation["status"] in ("SCHEDULING", "SCHEDULED")
    return claimed and (not operation.get("scheduled_at") or now - claimed_at(operation) > TIMEOUT)


def obstacle(request):
    now = instant(request["now"])
    if request["properties"].get(OPT_IN) != "true":
        return "not opted in"
    history = request["history"]
    unfinished = [row for row in request["operations"] if not is_finished(row, history)]
    if any(not is_dead(row, now) for row in unfinished):
        return "an operation is live"
    results = sorted((instant(row["at"]), row["status"] == "SUCCESS") for row in history)
    if not results:
        return None
    at, succeeded = results[-1]
    if now - at <= (SUCCESS_WAIT if succeeded else FAILURE_WAIT):
        return "too soon"
    if len(results) >= STRIKES and not any(success for _, success in results[-STRIKES:]):
        last_attempt = max([at, *map(claimed_at, unfinished)])
        if now - last_attempt <= BREAKER_WAIT:
            return "the breaker is open"
    return None


def answer(request):
    reason = obstacle(request)
    return {"schedule": reason is None, "reason": reason or "due"}
