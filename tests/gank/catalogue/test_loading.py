from gank.catalogue.entries import Catalogue


def test_the_catalogue_makes_no_query_for_each_entry(db, django_assert_max_num_queries):
    with django_assert_max_num_queries(6):
        assert len(Catalogue().listing()["Species"]) > 6
