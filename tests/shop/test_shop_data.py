"""The shop's database, its search and its routes."""

import pytest

from labkit.worlds.shop.rows import Data
from labkit.worlds.shop.store import open_shop as build


def test_the_korean_shop_has_the_course_s_facts():
    shop = build("ko", Data())
    [shoes], orders = shop.products("쿠션 운동화"), shop.orders("C001")
    assert (shoes["price"], shoes["stock"]) == (49800, 70)
    assert shop.customer("C001").items() >= {"tier": "VIP", "points": 12500}.items()
    assert (len(orders), orders[0]["product"], orders[0]["status"]) == (8, "콜드브루 원액", "결제완료")
    assert [order["id"] for order in shop.orders("C001", "무드등은")] == ["HR20260720022"]


def test_data_changes_only_the_given_fields_and_only_its_own_copy():
    changed = build("en", Data(products=[{"id": "P07", "name": "Pilates mat"}], customers=[{"id": "C9"}]))
    assert [(row["name"], row["price"]) for row in changed.products("pilates")] == [("Pilates mat", 25)]
    assert changed.products("yoga") == []
    assert changed.customer("C9")
    fresh = build("en", Data())
    assert (fresh.products("pilates"), fresh.customer("C9")) == ([], None)


@pytest.mark.parametrize(
    ("lang", "query", "best"),
    [
        ("en", "How long is the warranty?", "§6.2"),
        ("en", "when do my points expire", "§8.2"),
        ("en", "I moved house, can you redirect it?", "§1.3"),
        ("en", "electrical", "§6.2"),
        ("ko", "주소를 바꾸고 싶어요", "제1조 ③"),
        ("ko", "교환배송비는요", "제4조 ②"),
        ("ko", "컵이 깨져서 왔어요", "제6조 ①"),
        ("ko", "환불은", "제7조 ①"),
    ],
)
def test_the_policy_is_found_by_everyday_words(lang, query, best):
    assert build(lang, Data()).clauses(query)[0]["id"] == best


@pytest.mark.parametrize("query", ["weather tomorrow", '"', "heading: NEAR(*", "'; --", "\x00", "오늘 날씨"])
def test_a_query_is_only_text(query):
    shop = build("en", Data())
    assert shop.clauses(query) == shop.products(query) == []


def test_the_routes_show_a_customer_only_their_own(open_shop, http):
    def orders(customer, query):
        return http.get("/shop/orders", params={"customer": customer, "q": query}).json()["orders"]

    assert [order["product"] for order in orders("C002", "mb40940")] == ["Fleece hoodie"]
    assert orders("C001", "MB-40940") == orders("C002", "lamp") == []
    assert http.get("/shop/membership?customer=C003").json()["tier"] == "Gold"
    assert http.get("/shop/products?q=sneakers").json()["products"][0]["id"] == "P01"


@pytest.mark.parametrize(
    ("path", "status", "error"),
    [
        ("policy?q=%20", 400, "q is required"),
        ("orders", 400, "customer is required"),
        ("membership?customer=C404", 404, "no such customer"),
        pytest.param("products?q=" + "a" * 8001, 400, "longer than 8000", id="long"),
    ],
)
def test_a_bad_request_is_refused(path, status, error, open_shop, http):
    response = http.get(f"/shop/{path}")
    assert response.status_code == status
    assert error in response.json()["error"]
